#pragma once

#include "files/filesystem.hpp"

namespace kerf::host {

/// See kerf_tree_service::check. Without it, a denied file could be had by moving or copying its folder.
void check_tree(Filesystem& files, const Place& from, const Place* to, bool removes,
                const std::function<void()>& keep_going);

}  // namespace kerf::host
