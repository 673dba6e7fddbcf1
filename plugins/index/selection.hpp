#pragma once

#include "tree.hpp"

namespace kerf::indexing {

/// Answers kerf_index_service::select from a tree that is locked and has caught up. `start` is at `relative` in it.
/// False, with nothing received, if the tree cannot vouch for it.
bool select(Tree& tree, const Tree::Access& access, const Path& start, std::string_view relative,
            const kerf_index_query& query, const std::function<bool(const kerf_index_folder&)>& receive);

}  // namespace kerf::indexing
