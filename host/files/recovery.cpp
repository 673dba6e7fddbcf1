#include "files/recovery.hpp"

#include "files/file_state.hpp"
#include "files/folders_above.hpp"
#include "files/locks.hpp"
#include "files/move_steps.hpp"
#include "files/slot.hpp"
#include "files/sync_list.hpp"
#include "log.hpp"

namespace kerf::host {
namespace {

thread_local bool recovering = false;

bool belongs_to(std::string_view origin, const std::vector<std::string>& names) {
    const auto is_there = [top = std::string(origin) + '/'](const std::string& name) { return name.starts_with(top); };
    return origin.empty() ? std::all_of(names.begin(), names.end(), is_there)
                          : std::any_of(names.begin(), names.end(), is_there);
}

class Recovery {
public:
    Recovery(const kerf_history_service& history, uint64_t change)
        : history_(history), change_(change), journal_(&history, change) {}

    void run(const WritableFinder& find_writable, std::string_view origin) {
        const std::vector<std::string> names = History(history_).files(change_);
        if (!belongs_to(origin, names)) return;
        for (const std::string& name : names) {
            const auto file = find_writable(name);
            if (!file) return;
            files_.push_back(*file);
        }
        std::vector<FileLocks::Claim> claims;
        for (const Location& file : files_) claims.push_back({&file, file.stat()});
        const FileLocks locks(claims, [] {});

        if (const Step arrival = journal_.load(0); arrival.after.kind == KERF_MOVED) {
            const bool moved = settle_move(journal_, files_.at(0), arrival, files_.at(1), journal_.load(1));
            return journal_.finish(moved ? KERF_CHANGE_DONE : KERF_CHANGE_RECOVERED);
        }

        // With every file written, only the note that it was done is missing, and its reply may have gone out.
        const bool complete = is_complete();
        SyncList written;
        for (size_t index = files_.size(); index-- > 0;) settle(index, complete, written);
        // The dead process may have synced nothing, so this covers what it wrote too.
        written.drop_absent();
        written.sync();
        journal_.finish(complete ? KERF_CHANGE_DONE : KERF_CHANGE_RECOVERED);
        if (complete) return;
        log(KERF_LOG_WARN, fmt::format("Rolled back a change to {} that a dead process left unfinished.",
                                       kit::counted(files_.size(), "file")));
    }

private:
    bool is_complete() {
        for (size_t index = files_.size(); index-- > 0;) {
            if (!has_state(files_[index], journal_.load(index).after)) return false;
        }
        return true;
    }

    void settle(size_t index, bool keep, SyncList& written) {
        const Location& file = files_[index];
        const Step step = journal_.load(index);
        Slot slot(file, journal_, static_cast<uint32_t>(index));
        if (keep) {
            slot.discard();
        } else {
            if (!slot.restore(step, [&](const State& torn) { save(file, torn, step.before); })) {
                log(KERF_LOG_WARN,
                    printed(file.real_name()) + " was changed after a change to it was cut off, and is left as it is.");
            }
            remove_folders(file, step.before.folders);
        }
        if (step.torn && file.stat().kind == KERF_FILE) written.add(file);
        written.add_folders_of(file, step.before.folders);
    }

    /// The history has a file's old and new bytes already, but not a mixture of them.
    void save(const Location& file, const State& torn, const State& restored) {
        const std::string name = file.real_name();
        const kerf_state before = torn.borrowed();
        const kerf_state after = restored.borrowed();
        const kerf_step step{sizeof(kerf_step), 0, 0, borrow(name), &before, &after};
        Journal copy(&history_);
        copy.record({&step, 1}, 0, 0);
        copy.finish(KERF_CHANGE_RECOVERED);
    }

    const kerf_history_service& history_;
    uint64_t change_;
    Journal journal_;
    std::vector<Location> files_;
};

}  // namespace

void recover(const kerf_history_service& history, const WritableFinder& find_writable, std::string_view origin) {
    const auto logging_failure = [](const auto& work) {
        if (const auto reason = failure_of(work))
            log(KERF_LOG_WARN, "An unfinished change could not be rolled back: " + *reason);
    };
    const auto recover_one = [&](uint64_t change) {
        logging_failure([&] { Recovery(history, change).run(find_writable, origin); });
    };
    recovering = true;
    logging_failure([&] { checked_each<uint64_t>(recover_one, history.unfinished, history.self); });
    recovering = false;
}

bool is_recovering() { return recovering; }

}  // namespace kerf::host
