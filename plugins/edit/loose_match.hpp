// Matching whole lines whatever their indentation, trailing blanks and the width of runs of blanks.
#pragma once

#include <span>
#include <string>

#include "kerf/kit/revision.hpp"

namespace kerf::editing {

/// Without blanks at its ends, and with one space for each run of them.
std::string squeezed(std::string_view line);

/// The index of the first line of each place, up to `limit` of them.
std::vector<size_t> find_loosely(const kit::Lines& file, std::span<const std::string_view> wanted, size_t limit);

/// Replaces the lines that matched `old_lines` at `first`. New lines are indented like the file, and lines that
/// `new_lines` repeats stay as the file has them.
kit::Revision replace_loosely(const kit::Lines& file, size_t first, std::span<const std::string_view> old_lines,
                              std::span<const std::string_view> new_lines);

}  // namespace kerf::editing
