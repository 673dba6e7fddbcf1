#include "files/change.hpp"
#include "plugin/tables.hpp"
#include "server.hpp"

struct kerf_change : kerf::host::Change {
    using Change::Change;
};

namespace kerf::host {
namespace {

kerf_status begin(kerf_call* call, const kerf_path* const* paths, uint32_t count, uint32_t flags, uint64_t reverts,
                  kerf_change** change, const kerf_sink* error) {
    return guarded(error, [&] {
        Request& request = Request::of(call);
        if ((request.tool().capabilities & KERF_CAN_WRITE) == 0)
            throw Error("This tool does not declare that it writes.", KERF_DENIED);
        std::vector<Place> places;
        for (const kerf_path* path : std::span(paths, count)) places.push_back(path->place);
        const auto stop_if_cancelled = [&request] {
            if (request.cancelled()) throw Error("The call was cancelled.", KERF_CANCELLED);
        };
        const auto hint = [call](std::string_view text) { call_table().hint(call, borrow(text)); };
        *change = new kerf_change(std::move(places), {request.server().history(), (flags & KERF_DRY_RUN) != 0, reverts,
                                                      stop_if_cancelled, hint});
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

}  // namespace

const kerf_write_service& write_table() {
    static constexpr kerf_write_service table{sizeof table, begin, first_name, read, stage, commit, end};
    return table;
}

}  // namespace kerf::host
