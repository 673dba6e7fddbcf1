#pragma once

#include <string>
#include <vector>

namespace kerf::host {

/// Does what the arguments ask. Returns 0, 1 for a failed call, or 2 for a bad command line.
int run_command_line(const std::vector<std::string>& arguments);

}  // namespace kerf::host
