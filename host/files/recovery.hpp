#pragma once

#include <functional>
#include <optional>

#include "files/place.hpp"
#include "kerf/abi/history.h"

namespace kerf::host {

/// Where a file of the history is, or nothing if this process may not write it, or not yet.
using WritableFinder = std::function<std::optional<Location>(const std::string& real_name)>;

/// Rolls back the changes that dead processes left unfinished. Failures are logged, and left for the next process.
void recover(const kerf_history_service& history, const WritableFinder& find_writable);

}  // namespace kerf::host
