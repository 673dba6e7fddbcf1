#pragma once

#include <fmt/core.h>
#include <poll.h>

#include <chrono>
#include <climits>

#include "kerf/abi/backend.h"
#include "kerf/cpp/descriptor.hpp"

namespace kerf::sftp {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline Error unreachable(const std::string& reason) { return Error(reason, KERF_UNREACHABLE); }

/// The end of one --ssh-timeout from now.
class Deadline {
public:
    explicit Deadline(Seconds span) : span_(span), end_(Clock::now() + std::chrono::ceil<Clock::duration>(span)) {}

    Clock::time_point end() const { return end_; }
    bool has_passed() const { return Clock::now() >= end_; }
    /// Never 0, which libssh2 takes as no limit.
    int milliseconds_left() const {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(end_ - Clock::now()).count();
        return static_cast<int>(std::clamp<int64_t>(left, 1, INT_MAX));
    }

    /// False if the descriptor was not ready in time.
    bool wait(int descriptor, short events) const {
        pollfd watched{descriptor, events, 0};
        return or_throw([&] { return poll(&watched, 1, milliseconds_left()); }) > 0;
    }

    Error missed_by(std::string_view who) const {
        return unreachable(fmt::format(
            "timed out, as {} did not answer within {:g} s. Check that it is up and try again, or raise --ssh-timeout",
            who, span_.count()));
    }

private:
    Seconds span_;
    Clock::time_point end_;
};

}  // namespace kerf::sftp
