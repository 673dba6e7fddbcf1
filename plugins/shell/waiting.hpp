// What `shell` and `job` share: waiting for a command, and telling of its output.
#pragma once

#include "job.hpp"
#include "kerf/plugin.hpp"

namespace kerf::shell {

/// Sends progress meanwhile. Returns early if the call is cancelled.
void wait_for_ending(const Call& call, const Job& job, std::chrono::duration<double> patience);

/// Whether a later call could use the `job` tool.
bool can_follow_up(const Call& call);

/// The bytes that a reply has for output, beside a few lines of its own and hints.
size_t room_for_output(const Call& call);

/// The output that has not been shown, fitted to the reply.
Excerpt news_of(const Call& call, Job& job);

}  // namespace kerf::shell
