#pragma once

#include "kerf/kit/edit.hpp"

namespace kerf::editing {

/// Replaces `old_text` in the edit's only file, trying ever more tolerant ways to find it, and commits.
void str_replace(const Call& call, kit::Edit& edit, std::string_view old_text, std::string_view new_text, bool all);

}  // namespace kerf::editing
