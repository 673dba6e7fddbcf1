#pragma once

#include "arguments.hpp"

namespace kerf::viewing {

void view_folder(const Call& call, const Path& folder, const Arguments& args);

}  // namespace kerf::viewing
