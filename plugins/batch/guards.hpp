// Catches two slips that agents often make. `literal: true` switches both off.
#pragma once

#include <optional>
#include <span>

#include "kerf/kit/revision.hpp"

namespace kerf::batch {

/// Whether every line starts like an id, and one of them is an id in this file.
bool is_pasted_view(std::span<const std::string_view> content, const kit::Lines& file);

/// The index of the untouched line next to a replaced range that the new text repeats, where the old text did not.
/// `edits` are all of the file's, in order.
std::optional<size_t> repeated_neighbour(std::span<const kit::LineEdit> edits, size_t index, const kit::Lines& file);

}  // namespace kerf::batch
