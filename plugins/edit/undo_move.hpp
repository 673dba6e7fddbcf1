#pragma once

#include "kerf/cpp/history.hpp"
#include "kerf/kit/edit.hpp"

namespace kerf::editing {

/// Moves back what `change` moved, with whatever was done to it since, and restores what it replaced.
void undo_move(const Call& call, uint64_t change, const Path& to, const Path& from, const State& replaced,
               const kit::EditOptions& options, bool force);

}  // namespace kerf::editing
