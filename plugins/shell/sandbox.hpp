// Landlock, which limits where commands may write.
#pragma once

#include <string>

#include "kerf/cpp/descriptor.hpp"
#include "kerf/plugin.hpp"

namespace kerf::shell {

/// Rules that allow writing only in the policy's writable roots, in `temporary` and to /dev/null. Throws Error where
/// such rules could not keep commands to the policy.
Fd write_rules(const Host& host, const kerf_policy& policy, const std::string& temporary);

/// Binds the calling process and its children for good. It makes nothing but system calls, and sets errno if it fails.
bool submit_to(int rules);

}  // namespace kerf::shell
