#pragma once

#include "arguments.hpp"

namespace kerf::viewing {

void view_matches(const Call& call, const Arguments& args);

}  // namespace kerf::viewing
