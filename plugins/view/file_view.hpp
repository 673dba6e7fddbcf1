#pragma once

#include "arguments.hpp"

namespace kerf::viewing {

void view_file(const Call& call, const Path& file, const Arguments& args, bool deltas);

/// For `paths`.
void view_files(const Call& call, const Arguments& args, bool deltas);

}  // namespace kerf::viewing
