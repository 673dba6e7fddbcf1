#pragma once

#include "kerf/kit/edit.hpp"

namespace kerf::editing {

/// Reverts the latest change to the file at `path`, with every other file of that change, and replies.
void undo(const Call& call, std::string_view path, const kit::EditOptions& options, bool force);

}  // namespace kerf::editing
