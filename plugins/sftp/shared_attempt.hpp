#pragma once

#include <atomic>
#include <mutex>

#include "kerf/cpp/boundary.hpp"

namespace kerf::sftp {

/// Makes threads take turns at something slow that may fail. Those that waited during a failure share it, so a
/// hundred calls to a dead host take one time-out, and not a hundred in a row.
class SharedAttempt {
public:
    template <class Attempt>
    auto run(Attempt attempt) {
        const uint64_t failures_before = failures_;
        const std::lock_guard lock(mutex_);
        if (failures_ != failures_before) throw Error(reason_, status_);
        try {
            return attempt();
        } catch (const Error& failure) {
            reason_ = failure.what();
            status_ = failure.status();
            ++failures_;
            throw;
        }
    }

private:
    std::mutex mutex_;
    std::atomic<uint64_t> failures_ = 0;
    std::string reason_;
    kerf_status status_ = KERF_FAILED;
};

}  // namespace kerf::sftp
