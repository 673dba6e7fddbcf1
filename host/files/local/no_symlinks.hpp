#pragma once

#include <sys/types.h>

#include <string_view>

#include "kerf/cpp/descriptor.hpp"

namespace kerf::host {

/// Opens `relative` beneath `folder`, failing at any symlink on the way, so that a path which was judged cannot be
/// swapped for another. It may be longer than PATH_MAX, and is empty for the folder itself. Sets errno on failure.
Fd open_without_symlinks(int folder, std::string_view relative, int flags, mode_t mode = 0);

}  // namespace kerf::host
