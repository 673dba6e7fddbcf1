#include "tree_copy.hpp"

#include <fmt/core.h>

#include "kerf/kit/names.hpp"

namespace kerf::fileops {
namespace {

constexpr size_t piece_bytes = 1 << 20;
constexpr size_t paths_in_one_sync = 4096;

}  // namespace

TreeCopy::TreeCopy(const Call& call, Path from, const Path& to, Purpose purpose)
    : call_(call),
      tree_(call),
      from_(std::move(from)),
      to_(to),
      temporary_(tree_.temporary_for(to)),
      moving_(purpose == Purpose::move) {}

void TreeCopy::run() {
    try {
        if (from_.kind() == KERF_FOLDER) {
            copy_folder();
        } else {
            std::string buffer;
            copy_entry(buffer, from_, "", "", from_.kind());
        }
        if (moving_) sync();
        call_.stop_if_cancelled();
        tree_.install(temporary_, to_);
    } catch (const Error& failure) {
        if (guarded(nullptr, [&] { discard(); }) == KERF_OK) throw;
        throw Error(fmt::format("{} A partial copy is left as {}.", failure.what(), kit::last_name(temporary_.real())));
    }
    if (moving_) tree_.sync(std::vector{to_.parent().value()});
}

void TreeCopy::copy_folder() {
    const size_t width = std::max(from_.traits().concurrency, to_.traits().concurrency);
    std::vector<std::string> buffers(width);
    const auto on_folder = [&](const Path& folder, const std::string& relative) {
        const Path made = temporary_.below(relative);
        tree_.make_folder(made);
        // Private until every folder has its own mode.
        if (relative.empty()) tree_.set_folder_attributes(made, with_mode(0700));
        Copied copied = note(relative, folder.stat());
        const std::lock_guard lock(mutex_);
        folders_.push_back(std::move(copied));
    };
    const auto on_entry = [&](size_t worker, const Path& folder, std::string_view name, const std::string& relative,
                              uint32_t kind) { copy_entry(buffers[worker], folder, name, relative, kind); };
    Traversal{on_folder, on_entry}.run(call_, from_, width);
    // Last and deepest first, since a mode may forbid writing.
    for (auto folder = folders_.rbegin(); folder != folders_.rend(); ++folder)
        tree_.set_folder_attributes(temporary_.below(folder->relative), attributes_for(*folder));
}

void TreeCopy::copy_entry(std::string& buffer, const Path& folder, std::string_view name, const std::string& relative,
                          uint32_t kind) {
    if (kind == KERF_SPECIAL) {
        if (moving_)
            throw Error(kit::quote_name(folder.below(name).shown()) +
                        " is a FIFO, socket or device, which cannot be moved to another file system.");
        ++skipped_;
        return;
    }
    const Path target = temporary_.below(relative);
    Copied copied;
    if (kind == KERF_SYMLINK) {
        const Path link = folder.below(name);
        copied = note(relative, link.stat());
        tree_.make_symlink(target, link.link_target());
    } else {
        File source = folder.open(name);
        copied = note(relative, source.stat());
        NewFile file = tree_.create(target, attributes_for(copied));
        buffer.resize(piece_bytes);
        for (size_t count = piece_bytes; count == piece_bytes;) {
            call_.stop_if_cancelled();
            count = source.read(buffer.data(), piece_bytes);
            file.write({buffer.data(), count});
            call_.progress(bytes_ += count, 0, "bytes copied");
        }
        file.finish();
    }
    ++files_;
    if (!moving_) return;
    const std::lock_guard lock(mutex_);
    others_.push_back(std::move(copied));
}

TreeCopy::Copied TreeCopy::note(const std::string& relative, const kerf_stat& stat) const {
    return {
        relative, stat.kind, stat.bytes, {sizeof(kerf_attributes), stat.mode, stat.owner, stat.group, stat.modified}};
}

kerf_attributes TreeCopy::attributes_for(const Copied& copied) const {
    kerf_attributes attributes = moving_ ? copied.attributes : with_mode(copied.attributes.mode);
    // On another machine the same numbers are other users.
    if (from_.machine() != to_.machine()) attributes.owner = attributes.group = KERF_KEEP;
    return attributes;
}

void TreeCopy::sync() const {
    std::vector<Path> paths;
    for (const auto* list : {&others_, &folders_}) {
        for (const Copied& copied : *list) {
            if (copied.kind != KERF_SYMLINK) paths.push_back(temporary_.below(copied.relative));
            if (paths.size() == paths_in_one_sync) tree_.sync(std::exchange(paths, {}));
        }
    }
    tree_.sync(paths);
}

void TreeCopy::discard() const {
    const uint32_t kind = temporary_.below("").kind();
    if (kind == KERF_ABSENT) return;
    if (kind != KERF_FOLDER) return tree_.remove(temporary_, false);
    // Without the traversal, which would stop at once in a cancelled call.
    std::vector<std::string> folders{""};
    for (size_t index = 0; index < folders.size(); ++index) {
        const Path folder = temporary_.below(folders[index]);
        guarded(nullptr, [&] { tree_.set_folder_attributes(folder, with_mode(0700)); });
        std::vector<std::string> files;
        folder.list([&](const kerf_entry& entry) {
            std::string relative = kit::join_path(folders[index], view(entry.name));
            (entry.kind == KERF_FOLDER ? folders : files).push_back(std::move(relative));
        });
        for (const std::string& file : files) tree_.remove(temporary_.below(file), false);
    }
    for (; !folders.empty(); folders.pop_back()) tree_.remove(temporary_.below(folders.back()), true);
}

std::string TreeCopy::remove_source() {
    std::string first_reason;
    const auto remove = [&](const Copied& copied) {
        const auto reason = failure_of([&] {
            const Path path = from_.below(copied.relative);
            if (copied.kind != KERF_FOLDER &&
                (path.stat().bytes != copied.bytes || path.stat().modified != copied.attributes.modified))
                throw Error(kit::quote_name(path.shown()) + " changed during the move.");
            tree_.remove(path, copied.kind == KERF_FOLDER);
        });
        if (reason && first_reason.empty()) first_reason = *reason;
    };
    std::for_each(others_.begin(), others_.end(), remove);
    std::for_each(folders_.rbegin(), folders_.rend(), remove);
    return first_reason;
}

}  // namespace kerf::fileops
