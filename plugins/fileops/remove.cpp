#include <fmt/core.h>

#include <mutex>

#include "kerf/cpp/tree.hpp"
#include "tools.hpp"
#include "traversal.hpp"

namespace kerf::fileops {
namespace {

// The history's limit, less room for what it stores beside the bytes.
constexpr uint64_t max_undoable_bytes = (uint64_t{512} << 20U) - (64 << 10);

void refuse_if_vital(const Call& call, const Path& folder) {
    const auto refuse_if_it_holds = [&](const std::string& name, std::string_view what) {
        std::string real;
        // What cannot be reached does not lie in a folder that can.
        guarded(nullptr, [&] { real = call.files().resolve(name, name == "." ? 0 : KERF_REAL_NAME).real(); });
        if (!real.empty() && kit::path_below(folder.real(), real))
            throw Error(fmt::format("{} is or holds {}, so it is not removed.", name_of(folder), what));
    };
    const std::string_view machine = folder.machine();
    refuse_if_it_holds(std::string(machine) + '/', "the top of the file system");
    refuse_if_it_holds(machine.empty() ? "~" : std::string(machine) + "/~", "the home folder");
    refuse_if_it_holds(".", "the working directory");
}

void remove_tree(const Call& call, const Tree& tree, const Path& top) {
    std::mutex mutex;
    std::vector<std::string> folders;
    std::atomic<uint64_t> removed = 0;
    const auto remove = [&](const Path& path, bool is_folder) {
        tree.remove(path, is_folder);
        call.progress(++removed, 0, "entries removed");
    };
    const auto on_folder = [&](const Path&, const std::string& relative) {
        const std::lock_guard lock(mutex);
        folders.push_back(relative);
    };
    const auto on_entry = [&](size_t, const Path& folder, std::string_view name, const std::string&, uint32_t) {
        remove(folder.below(name), false);
    };
    try {
        Traversal{on_folder, on_entry}.run(call, top, top.traits().concurrency);
        for (; !folders.empty(); folders.pop_back()) {
            call.stop_if_cancelled();
            remove(top.below(folders.back()), true);
        }
    } catch (const Error& failure) {
        throw Error(fmt::format("{} Entries removed before that: {}.", failure.what(), removed.load()),
                    failure.status());
    }
    call.reply(fmt::format("Removed {} and all in it ({}).", name_of(top), kit::counted(removed - 1, "path")));
}

void remove_empty_folder(const Tree& tree, const Path& folder) {
    try {
        tree.remove(folder, true);
    } catch (const Error& failure) {
        if (failure.status() != KERF_NOT_EMPTY) throw;
        throw Error(name_of(folder) + " has entries. Send recursive: true to remove them too, which cannot be undone.");
    }
}

}  // namespace

void Remove::call(Call& call, const Args& args) const {
    const Path path = existing_entry(call, args.path);
    const Tree tree(call);
    if (path.kind() == KERF_FOLDER) {
        refuse_if_vital(call, path);
        tree.check_removal(path);
        if (args.recursive) return remove_tree(call, tree, path);
        remove_empty_folder(tree, path);
    } else if (path.stat().bytes > max_undoable_bytes) {
        if (!args.recursive) {
            throw Error(name_of(path) +
                        " is too big for the undo history, whose limit is 512 MiB. Send recursive: true to remove it "
                        "for good.");
        }
        tree.remove(path, false);
    } else {
        Change change(call, {&path, 1});
        change.stage(0, state_of(KERF_ABSENT));
        change.commit();
    }
    call.reply("Removed " + name_of(path) + '.');
}

}  // namespace kerf::fileops
