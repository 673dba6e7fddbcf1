#include "files/change.hpp"

#include <chrono>
#include <map>

#include "files/file_state.hpp"
#include "files/folders_above.hpp"
#include "files/sync_list.hpp"

namespace kerf::host {
namespace {

// Staged bytes go to the journal and the disk in batches of this size, so a change of any size takes little memory.
constexpr size_t batch_bytes = 8 << 20;
constexpr uint64_t max_bytes_to_compare = 1 << 20;

bool is_same_version(const kerf_stat& left, const kerf_stat& right) {
    return left.kind == right.kind && left.inode == right.inode && left.bytes == right.bytes &&
           left.modified == right.modified && left.changed == right.changed;
}

/// Where times are whole seconds, a file that was written a moment ago can change again and keep its stat.
bool could_hide_change(const kerf_stat& stat) {
    const auto age = std::chrono::system_clock::now().time_since_epoch() - std::chrono::nanoseconds(stat.modified);
    return stat.kind == KERF_FILE && stat.changed == 0 && stat.bytes <= max_bytes_to_compare &&
           age < std::chrono::minutes(1);
}

}  // namespace

Change::Change(std::vector<Place> places, Context context) : context_(std::move(context)), journal_(context_.history) {
    for (Place& place : places) {
        // Only to find hard links, which is not worth a round trip for each file.
        const kerf_stat stat = place.location.is_slow() ? sized<kerf_stat>() : stat_of(place);
        targets_.push_back({std::move(place), targets_.size(), stat});
    }
    std::vector<FileLocks::Claim> claims;
    std::map<std::string, size_t> first_names;
    for (Target& target : targets_) {
        const Location& location = target.place.location;
        const bool linked = target.stat.kind == KERF_FILE && target.stat.links > 1;
        const std::string identity =
            linked ? fmt::format("{}:{}", target.stat.device, target.stat.inode) : location.real_name();
        target.first_name = first_names.emplace(identity, target.first_name).first->second;
        claims.push_back({&location, target.stat});
    }
    locks_.emplace(claims, context_.stop_if_cancelled);
}

Change::~Change() {
    if (!closed_) guarded(nullptr, [&] { roll_back(); });
}

const State& Change::read(size_t index) {
    Target& target = targets_.at(index);
    if (closed_ || target.staged || target.first_name != index) throw Error("A change was given one file twice.");
    if (!target.state) {
        target.state = trying_to("read", target.place.shown, [&] {
            target.stat = target.place.location.stat();
            return read_state(target.place.location, target.stat);
        });
    }
    return *target.state;
}

void Change::stage(size_t index, const kerf_state& state) {
    context_.stop_if_cancelled();
    if (state.kind != KERF_ABSENT && state.kind != KERF_FILE && state.kind != KERF_SYMLINK)
        throw Error("A change can stage only files and symlinks.");
    const bool changes = !read(index).holds_same_as(state);
    Target& target = targets_[index];
    const Location& location = target.place.location;
    if (changes || context_.reverts != 0) context_.require_writable(target.place);
    if (changes && state.kind != KERF_ABSENT && target.stat.kind == KERF_FILE && (target.stat.mode & 0222U) == 0) {
        throw Error(printed(target.place.shown) + " is read-only: it has no write permission.", KERF_NO_ACCESS);
    }
    // Copied first, as the new bytes may be borrowed from the old.
    Step step;
    step.after = State::copy_of(state);
    step.before = *std::exchange(target.state, std::nullopt);
    target.staged = true;
    // An undo that finds nothing left to do must still retire its change.
    if (context_.dry_run || (!changes && (context_.reverts == 0 || !steps_.empty()))) return;

    if (step.before.kind == KERF_ABSENT)
        step.before.folders = trying_to("reach", target.place.shown, [&] { return missing_folders(location); });
    unflushed_bytes_ += step.before.bytes.size() + step.after.bytes.size();
    steps_.push_back(
        {target, std::move(step), Slot(location, journal_, static_cast<uint32_t>(steps_.size())), changes});
    if (unflushed_bytes_ > batch_bytes && targets_.size() > 1) flush(false);
}

void Change::flush(bool last) {
    // The journal comes first, so that no temporary file exists which recovery would not find.
    std::vector<kerf_step> records;
    std::deque<kerf_state> states;
    std::deque<std::string> names;
    for (size_t index = flushed_; index < steps_.size(); ++index) {
        const Pending& pending = steps_[index];
        records.push_back({sizeof(kerf_step), static_cast<uint32_t>(index), 0,
                           borrow(names.emplace_back(pending.target.place.location.real_name())),
                           &states.emplace_back(pending.step.before.borrowed()),
                           &states.emplace_back(pending.step.after.borrowed())});
    }
    uint64_t bytes_to_come = 0;
    for (const Target& target : targets_) bytes_to_come += last || target.staged ? 0 : target.stat.bytes;
    if (!records.empty()) journal_.record(records, context_.reverts, bytes_to_come);
    if (last && needs_safe_journal()) journal_.secure();

    const bool alone = last && steps_.size() == 1 && flushed_ == 0;
    while (flushed_ < steps_.size()) {
        Pending& pending = steps_[flushed_++];
        if (!pending.changes) continue;
        trying_to("write", pending.target.place.shown, [&] {
            make_folders(pending.target.place.location, pending.step.before.folders);
            pending.slot.prepare(pending.step.after, pending.target.stat, alone);
        });
        if (last || !journal_.exists()) continue;
        std::string().swap(pending.step.before.bytes);
        std::string().swap(pending.step.after.bytes);
        pending.has_bytes = false;
    }
    unflushed_bytes_ = 0;
    if (last && !alone) sync_staged_files();
}

bool Change::needs_safe_journal() const { return steps_.size() > 1 || steps_.front().step.after.kind == KERF_ABSENT; }

void Change::sync_staged_files() {
    SyncList files;
    for (const Pending& pending : steps_) {
        if (const std::string* file = pending.slot.staged_file())
            files.add({pending.target.place.location.backend, *file});
    }
    trying_to("sync", "the new files", [&] { files.sync(); });
}

Step Change::whole_step(size_t index) const {
    return steps_[index].has_bytes ? steps_[index].step : journal_.load(index);
}

bool Change::is_as_read(size_t index) const {
    const Target& target = steps_[index].target;
    const Location& file = target.place.location;
    if (!could_hide_change(target.stat)) return is_same_version(file.stat(), target.stat);
    kerf_stat now = target.stat;
    return read_state(file, now).bytes == whole_step(index).before.bytes && is_same_version(now, target.stat);
}

void Change::switch_files() {
    context_.stop_if_cancelled();
    SyncList folders;
    for (size_t index = 0; index < steps_.size(); ++index) {
        Pending& pending = steps_[index];
        if (!pending.changes) continue;
        const Place& place = pending.target.place;
        trying_to("write", place.shown, [&] {
            // Other programs ignore our locks.
            if (!is_as_read(index)) throw Error("another program changed it during the edit; try again");
            pending.slot.install([&] { return whole_step(index).after.bytes; });
        });
        folders.add_folders_of(place.location, pending.step.before.folders);
    }
    // Else a power cut could keep the journal's "done" and lose some of the renames.
    if (needs_safe_journal()) trying_to("sync", "the changed folders", [&] { folders.sync(); });
}

void Change::commit() {
    if (closed_) throw Error("A change was committed twice.");
    try {
        if (!steps_.empty()) {
            flush(true);
            switch_files();
        }
    } catch (const Error& failure) {
        throw Error(failure.what() + (' ' + roll_back()), failure.status());
    }
    closed_ = true;
    journal_.finish(KERF_CHANGE_DONE);
    for (const Pending& pending : steps_) {
        if (pending.step.after.kind == KERF_ABSENT)
            remove_folders(pending.target.place.location, pending.step.after.folders);
        if (pending.slot.lacked_copy()) {
            context_.hint(printed(pending.target.place.shown) +
                          " had to be written in place, with no copy on disk in case of a crash.");
        } else if (pending.slot.written_in_place() && pending.target.place.location.is_slow()) {
            context_.hint(printed(pending.target.place.shown) +
                          " was written in place, not atomically: its server could not replace it by a rename.");
        }
    }
}

}  // namespace kerf::host
