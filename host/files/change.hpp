#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "files/locks.hpp"
#include "files/slot.hpp"

namespace kerf::host {

/// Writes several files, all or none: lock, journal, stage, then switch. See kerf_write_service.
class Change {
public:
    struct Context {
        const kerf_history_service* history;
        bool dry_run;
        uint64_t reverts;
        std::function<void()> stop_if_cancelled;
        std::function<void(std::string_view)> hint;
        /// Asked only of files that change, so that the others may be read-only.
        std::function<void(const Place&)> require_writable = [](const Place&) {};
    };

    Change(std::vector<Place> places, Context context);
    Change(const Change&) = delete;
    Change& operator=(const Change&) = delete;
    ~Change();

    size_t first_name(size_t index) const { return targets_.at(index).first_name; }
    const State& read(size_t index);
    void stage(size_t index, const kerf_state& state);
    void commit();

private:
    struct Target {
        Place place;
        size_t first_name;
        kerf_stat stat;
        std::optional<State> state = {};
        bool staged = false;
    };
    struct Pending {
        Target& target;
        Step step;  // without its bytes once the journal has them
        Slot slot;
        bool changes;
        bool has_bytes = true;
    };

    void flush(bool last);
    /// One rename is atomic by itself. Anything more, or a removal, first needs the old bytes safe on disk.
    bool needs_safe_journal() const;
    void sync_staged_files();
    bool is_as_read(size_t index) const;
    void switch_files();
    Step whole_step(size_t index) const;
    /// Returns the names of those that could not be restored.
    std::string restore_files();
    /// Returns what must be said of the files: whether all are as before.
    std::string roll_back();

    Context context_;
    std::vector<Target> targets_;
    std::optional<FileLocks> locks_;
    Journal journal_;
    std::deque<Pending> steps_;
    size_t flushed_ = 0;
    size_t unflushed_bytes_ = 0;
    bool closed_ = false;
};

}  // namespace kerf::host
