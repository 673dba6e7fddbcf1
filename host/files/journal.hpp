#pragma once

#include <span>

#include "kerf/cpp/history.hpp"

namespace kerf::host {

/// One change's entry in the history. Without a history plugin it does nothing.
class Journal {
public:
    /// A new change.
    explicit Journal(const kerf_history_service* history);
    /// A change that recovery has claimed.
    Journal(const kerf_history_service* history, uint64_t change) : history_(history), change_(change), open_(true) {}
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;
    ~Journal() { finish(KERF_CHANGE_UNFINISHED); }

    bool exists() const { return history_ != nullptr; }

    void record(std::span<const kerf_step> steps, uint64_t reverts, uint64_t bytes_to_come);
    /// False if there is no copy on disk.
    bool secure(uint32_t in_place = KERF_NO_STEP);
    Step load(size_t index) const { return History(*history_).load(change_, index); }
    /// A failure is logged: by now the files are what they are, and recovery can tell.
    void finish(uint32_t outcome) noexcept;

    /// The name of a step's temporary file, which recovery must be able to work out.
    std::string temporary_name(size_t index) const;

private:
    const kerf_history_service* history_;
    uint64_t change_;
    bool open_ = false;
};

}  // namespace kerf::host
