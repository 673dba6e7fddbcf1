#pragma once

#include <functional>
#include <optional>

#include "files/backend.hpp"

namespace kerf::host {

/// What is at one step of a path.
struct Sight {
    kerf_stat stat;
    std::string target = {};  // of a symlink
};

/// Asks the backend about a step. A slow one is asked about the steps below it in the same round trip.
using See = std::function<Sight()>;

/// Looks at one step, or throws if it must not be taken.
using Look = std::function<Sight(const Location& location, bool is_last, const See& see)>;

/// The one routine that follows symlinks. The end of the path need not exist. There is no stat where the path is
/// empty or ends in "..", as no step led there.
std::pair<Location, std::optional<kerf_stat>> follow(Location from, std::string_view path, bool keep_last,
                                                     const Look& look);

/// Throws Error if the way from `folder` to the last of `names` leads through a symlink.
void require_no_symlinks(const Location& folder, std::span<const std::string_view> names);

}  // namespace kerf::host
