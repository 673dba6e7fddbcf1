#pragma once

#include <functional>

#include "files/backend.hpp"

namespace kerf::host {

/// What is at one step of a path.
struct Sight {
    kerf_stat stat;
    std::string target = {};  // of a symlink
};

/// `folder_exists` is false below a missing folder, where there is no need to ask the backend.
Sight look_at(const Location& location, bool folder_exists);

/// Looks at one step, or throws if it must not be taken.
using Look = std::function<Sight(const Location& location, bool folder_exists, bool is_last)>;

/// The one routine that follows symlinks. The end of the path need not exist. There is no stat where the path is
/// empty or ends in "..", as no step led there.
std::pair<Location, std::optional<kerf_stat>> follow(Location from, std::string_view path, bool keep_last,
                                                     const Look& look);

}  // namespace kerf::host
