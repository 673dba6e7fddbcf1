#include "waiting.hpp"

#include <fmt/core.h>

namespace kerf::shell {

using namespace std::chrono_literals;

void wait_for_ending(const Call& call, const Job& job, std::chrono::duration<double> patience) {
    constexpr auto step = 50ms;
    constexpr auto progress_interval = 500ms;
    const auto began = Job::Clock::now();
    for (auto reported = began; !call.cancelled();) {
        const auto now = Job::Clock::now();
        const auto left = std::min<std::chrono::duration<double>>(patience - (now - began), step);
        if (left <= 0s || job.wait_for_ending(std::chrono::ceil<Job::Clock::duration>(left))) return;
        if (now - reported < progress_interval) continue;
        reported = now;
        call.progress(static_cast<uint64_t>((now - began) / 1ms), 0, job.status());
    }
}

bool can_follow_up(const Call& call) { return call.lists_tool("job") && !call.session_is(KERF_SESSION_ONE_CALL); }

size_t room_for_output(const Call& call) { return call.budget() - std::min<size_t>(call.budget() / 3, 1000); }

Excerpt news_of(const Call& call, Job& job) {
    return job.news(room_for_output(call), [&](uint64_t offset) {
        if (!can_follow_up(call)) return std::string("To see them, send the output to a file.");
        return fmt::format("Read them with `job`: action read, id {}, offset: {}", job.uri(), offset);
    });
}

}  // namespace kerf::shell
