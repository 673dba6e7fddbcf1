#pragma once

#include <span>
#include <string>

#include "kerf/kit/lines.hpp"

namespace kerf::editing {

/// A place that is like the text that was not found. It is only ever reported, never written to.
struct NearMiss {
    size_t first, count;  // lines
    int percent;
    size_t differing;  // the first line that differs
    std::string why;
};

/// The closest three, in time linear in the file.
std::vector<NearMiss> near_misses(const kit::Lines& file, std::span<const std::string_view> wanted);

}  // namespace kerf::editing
