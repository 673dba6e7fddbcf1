// The bearer token, which the commands that kerf runs must not find.
#pragma once

#include <optional>
#include <string>

namespace kerf::host::http {

/// Removes KERF_TOKEN from the environment, and from what /proc shows of it. Call it before any thread or plugin.
std::optional<std::string> take_token_from_environment();

/// From the file if one is named, else from the environment; empty if neither has one. With a token, the process
/// closes its memory to the user's other processes. Throws Error if the token is blank or cannot be sent.
std::string load_token(const std::string& file, const std::optional<std::string>& from_environment);

}  // namespace kerf::host::http
