#include "files/move.hpp"
#include "files/tree_check.hpp"
#include "plugin/tables.hpp"
#include "server.hpp"

struct kerf_change : kerf::host::Change {
    using Change::Change;
};

namespace kerf::host {
namespace {

Change::Context context_of(kerf_call* call, uint32_t flags, uint64_t reverts) {
    const Request& request = Request::of(call);
    return {request.server().history(),
            (flags & KERF_DRY_RUN) != 0,
            reverts,
            cancellation_of(request),
            [call](std::string_view text) { call_table().hint(call, borrow(text)); },
            [&files = files_to_change(request)](const Place& place) { files.require_writable(place); }};
}

kerf_status begin(kerf_call* call, const kerf_path* const* paths, uint32_t count, uint32_t flags, uint64_t reverts,
                  kerf_change** change, const kerf_sink* error) {
    return guarded(error, [&] {
        std::vector<Place> places;
        for (const kerf_path* path : std::span(paths, count)) places.push_back(path->place);
        *change = new kerf_change(std::move(places), context_of(call, flags, reverts));
    });
}

uint32_t first_name(kerf_change* change, uint32_t index) {
    guarded(nullptr, [&] { index = static_cast<uint32_t>(change->first_name(index)); });
    return index;
}

kerf_status read(kerf_change* change, uint32_t index, kerf_state* state, const kerf_sink* error) {
    return guarded(error, [&] { deliver(change->read(index).borrowed(), state); });
}

kerf_status stage(kerf_change* change, uint32_t index, const kerf_state* state, const kerf_sink* error) {
    return guarded(error, [&] { change->stage(index, adopt(state)); });
}

kerf_status commit(kerf_change* change, const kerf_sink* error) {
    return guarded(error, [&] { change->commit(); });
}

void end(kerf_change* change) { delete change; }

kerf_status move(kerf_call* call, const kerf_path* from, const kerf_path* to, uint32_t flags, uint64_t reverts,
                 const kerf_state* left_behind, const kerf_sink* error) {
    return guarded(error, [&] {
        Request& request = Request::of(call);
        Filesystem& files = files_to_change(request);
        // Two moves that each pass the check could together carry a file to a denied name.
        static std::mutex to_this_machine;
        static std::mutex to_another;
        std::mutex& one_at_a_time = to->place.location.is_slow() ? to_another : to_this_machine;
        const auto turn =
            files.denials().has_rules() ? std::unique_lock(one_at_a_time) : std::unique_lock<std::mutex>();
        check_tree(files, from->place, &to->place, true, cancellation_of(request));
        host::move({from->place, to->place, (flags & KERF_REPLACE) != 0,
                    left_behind != nullptr ? State::copy_of(adopt(left_behind)) : State{},
                    [&](uint64_t done, uint64_t total) { request.progress(done, total, "bytes copied"); }},
                   context_of(call, flags, reverts));
    });
}

}  // namespace

Filesystem& files_to_change(const Request& request) {
    if ((request.tool().capabilities & KERF_CAN_WRITE) == 0)
        throw Error("This tool does not declare that it writes.", KERF_DENIED);
    return request.server().files();
}

std::function<void()> cancellation_of(const Request& request) {
    return [&request] {
        if (request.cancelled()) throw Error("The call was cancelled.", KERF_CANCELLED);
    };
}

const kerf_write_service& write_table() {
    static constexpr kerf_write_service table{sizeof table, begin, first_name, read, stage, commit, end, move};
    return table;
}

}  // namespace kerf::host
