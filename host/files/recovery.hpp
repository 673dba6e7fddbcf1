#pragma once

#include <functional>
#include <optional>

#include "files/place.hpp"
#include "kerf/abi/history.h"

namespace kerf::host {

/// Where a file of the history is, or nothing if this process may not write it, or not yet.
using WritableFinder = std::function<std::optional<Location>(const std::string& real_name)>;

/// Rolls back the changes that dead processes left unfinished. Failures are logged, and left for the next process.
/// With an `origin` it takes those that have a file on that machine, and else those that have only local ones.
void recover(const kerf_history_service& history, const WritableFinder& find_writable, std::string_view origin = "");

/// Whether this thread is within recover(), which must not start again on the paths that it resolves.
bool is_recovering();

}  // namespace kerf::host
