#pragma once

#include <chrono>
#include <condition_variable>
#include <thread>

#include "excerpt.hpp"
#include "process_group.hpp"

namespace kerf::shell {

constexpr std::string_view job_uri_prefix = "kerf://jobs/";

/// One command, from its start until the last of its processes has gone. A thread of its own takes the output, so
/// the command never waits for a reader. Safe for all threads.
class Job {
public:
    using Clock = std::chrono::steady_clock;

    struct About {
        std::string id;
        uint64_t session;
        std::string command, folder;
    };

    Job(About about, const Launch& launch, PrivateFolder& folder, size_t row_bytes);
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    /// Stops it, and waits for that.
    ~Job();

    const About& about() const { return about_; }
    std::string uri() const { return std::string(job_uri_prefix) + about_.id; }
    pid_t pid() const { return pid_; }

    /// How the shell ended, if it has.
    std::optional<Ending> ending() const;
    /// False while the shell runs, or something that it left behind.
    bool is_gone() const;
    /// Such as "running for 12 s, PID 4711" or "exit code 3 after 15 s".
    std::string status() const;

    bool wait_for_ending(Clock::duration patience) const;
    bool wait_until_gone(Clock::duration patience) const;
    /// Asks for TERM, and KILL a second later. It does not wait.
    void stop();

    struct Watchers {
        /// Runs before anyone can see the ending, and must not use the job.
        std::function<void(Ending)> first;
        std::function<void()> then;
    };
    /// They run on the job's thread when the shell exits. False, and they never will, if it has already.
    bool when_ended(Watchers watchers);

    /// What has not been shown yet, which from then on has.
    Excerpt news(size_t room, const HowToRead& how_to_read);
    Excerpt everything(size_t room, const HowToRead& how_to_read) const;
    std::string page(uint64_t offset, size_t room) const;

private:
    enum class Event { none, exited, stop };

    void supervise();
    Event take_output(std::chrono::milliseconds patience, bool watch_exit, bool watch_stop);
    size_t take_from(Stream stream);
    void terminate();
    void announce(Ending ending, bool gone);
    Fd& pipe_of(Stream stream) { return stream == standard_output ? group_->output() : group_->errors(); }

    const About about_;
    const Clock::time_point began_ = Clock::now();

    mutable std::mutex mutex_;
    mutable std::condition_variable changed_;
    Transcript transcript_;
    Shown shown_{};
    std::optional<Ending> ending_;
    Clock::time_point ended_;
    Watchers watchers_;
    Fd stop_;  // closed once all processes are gone

    // The thread's own.
    std::optional<ProcessGroup> group_;
    std::vector<char> buffer_;

    const pid_t pid_;
    std::thread thread_;
};

}  // namespace kerf::shell
