#include "files/journal.hpp"
#include "files/sync_list.hpp"
#include "files/tree_check.hpp"
#include "plugin/tables.hpp"
#include "server.hpp"

struct kerf_writer {
    std::unique_ptr<kerf::host::Writer> writer;
    std::string shown;
};

namespace kerf::host {
namespace {

/// Runs `operation(backend, path)` where the policy allows a change.
template <class Operation>
kerf_status changing(std::string_view verb, const kerf_path* path, bool is_folder, const kerf_sink* error,
                     Operation operation) {
    return guarded(error, [&] {
        const Place& place = path->place;
        files_to_change(path->request).require_writable(place, is_folder);
        trying_to(verb, place.shown, [&] { operation(*place.location.backend, place.location.path); });
    });
}

Attributes attributes_of(const kerf_attributes* theirs) {
    const kerf_attributes given = adopt(theirs);
    return {.mode = given.mode, .owner = given.owner, .group = given.group, .modified = given.modified};
}

kerf_status check(const kerf_path* from, const kerf_path* to, uint32_t removes, const kerf_sink* error) {
    return guarded(error, [&] {
        check_tree(files_to_change(from->request), from->place, to != nullptr ? &to->place : nullptr, removes != 0,
                   cancellation_of(from->request));
    });
}

kerf_status temporary(const kerf_path* path, kerf_path** made, const kerf_sink* error) {
    return guarded(error, [&] {
        Place place = path->place;
        if (files_to_change(path->request).roots().lie_within(place))
            throw Error(printed(place.shown) + " is a root.", KERF_DENIED);
        // It keeps the names of what it is to become, which are the ones that an error should give.
        place.location = place.location.parent().below(Journal(nullptr).temporary_name(0));
        place.is_temporary = true;
        *made = new kerf_path(path->request, std::move(place));
    });
}

kerf_status install(const kerf_path* built, const kerf_path* path, const kerf_sink* error) {
    if (const kerf_status status = check(built, path, 1, error); status != KERF_OK) return status;
    return changing("write", path, false, error, [&](Backend& backend, const std::string& to) {
        const Location& from = built->place.location;
        if (!built->place.is_temporary || from.backend != &backend) throw Error("the source is not its temporary");
        backend.rename(from.path, to, backend.stat(to).kind == KERF_FOLDER);
    });
}

kerf_status make_folder(const kerf_path* path, const kerf_sink* error) {
    return changing("make", path, true, error,
                    [](Backend& backend, const std::string& at) { backend.make_folder(at); });
}

kerf_status make_symlink(const kerf_path* path, kerf_str target, const kerf_sink* error) {
    return changing("make", path, false, error, [&](Backend& backend, const std::string& at) {
        backend.make_symlink(at, std::string(view(target)));
    });
}

kerf_status create(const kerf_path* path, const kerf_attributes* attributes, kerf_writer** writer,
                   const kerf_sink* error) {
    return changing("write", path, false, error, [&](Backend& backend, const std::string& at) {
        *writer = new kerf_writer{backend.create(at, attributes_of(attributes)), path->place.shown};
    });
}

kerf_status write(kerf_writer* file, kerf_str bytes, const kerf_sink* error) {
    return guarded(error, [&] { trying_to("write", file->shown, [&] { file->writer->write(view(bytes)); }); });
}

kerf_status finish(kerf_writer* file, const kerf_sink* error) {
    return guarded(error, [&] { trying_to("write", file->shown, [&] { file->writer->finish(false); }); });
}

void end(kerf_writer* file) { delete file; }

kerf_status set_folder_attributes(const kerf_path* folder, const kerf_attributes* attributes, const kerf_sink* error) {
    return changing("set the mode of", folder, true, error, [&](Backend& backend, const std::string& at) {
        backend.set_folder_attributes(at, attributes_of(attributes));
    });
}

kerf_status sync(const kerf_path* const* paths, uint64_t count, const kerf_sink* error) {
    return guarded(error, [&] {
        SyncList list;
        for (const kerf_path* path : std::span(paths, count)) list.add(path->place.location);
        trying_to("sync", "the new files", [&] { list.sync(); });
    });
}

kerf_status remove(const kerf_path* path, uint32_t is_folder, const kerf_sink* error) {
    return changing("remove", path, false, error, [&](Backend& backend, const std::string& at) {
        if (path->request.server().files().roots().lie_within(path->place)) throw Error("it is a root", KERF_DENIED);
        backend.remove(at, is_folder != 0);
    });
}

}  // namespace

const kerf_tree_service& tree_table() {
    static constexpr kerf_tree_service table{sizeof table,          check,  temporary, install, make_folder,
                                             make_symlink,          create, write,     finish,  end,
                                             set_folder_attributes, sync,   remove};
    return table;
}

}  // namespace kerf::host
