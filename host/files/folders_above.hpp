// The folders that a change makes above a file, and that taking it back removes.
#pragma once

#include "files/backend.hpp"

namespace kerf::host {

/// How many of the folders above `file` are missing.
uint32_t missing_folders(const Location& file);
void make_folders(const Location& file, uint32_t count);
/// Stops quietly at one that is not empty.
void remove_folders(const Location& file, uint32_t count);

}  // namespace kerf::host
