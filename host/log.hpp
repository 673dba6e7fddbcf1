// The log, which goes to stderr only. This keeps spdlog's headers to one file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "kerf/abi/host.h"

namespace kerf::host {

/// `level` is one of spdlog's names.
void set_log_level(const std::string& level);

/// `level` is a KERF_LOG_*.
void log(uint32_t level, std::string_view message);

}  // namespace kerf::host
