#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "files/place.hpp"

namespace kerf::host {

/// The next moment, in the order of all arrivals and replies in this process.
inline uint64_t next_moment() {
    static std::atomic<uint64_t> last = 0;
    return ++last;
}

/// One conversation. It ends when its client and its last call let go of it. Safe for all threads.
class Session {
public:
    /// `flags` are KERF_SESSION_*.
    Session(Place workdir, uint32_t flags, std::function<void(uint64_t)> ended)
        : workdir_(std::move(workdir)), flags_(flags), ended_(std::move(ended)) {}
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { ended_(id_); }

    uint64_t id() const { return id_; }
    uint32_t flags() const { return flags_; }

    /// What calls name it by, or empty. It is set before the session is shared.
    const std::string& handle() const { return handle_; }
    void set_handle(std::string handle) { handle_ = std::move(handle); }

    void call_began() { ++calls_; }
    void call_ended() { --calls_; }
    bool has_calls() const { return calls_ > 0; }

    Place workdir() const {
        const std::lock_guard lock(mutex_);
        return workdir_;
    }
    void set_workdir(Place folder) {
        const std::lock_guard lock(mutex_);
        workdir_ = std::move(folder);
    }

private:
    const uint64_t id_ = next_moment();
    std::string handle_;
    std::atomic<size_t> calls_ = 0;
    mutable std::mutex mutex_;
    Place workdir_;
    uint32_t flags_;
    std::function<void(uint64_t)> ended_;
};

}  // namespace kerf::host
