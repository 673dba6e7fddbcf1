// RapidCheck properties over arbitrary bytes. Each draws its own input.
#pragma once

#include "workbench.hpp"

namespace kerf::testing {

void edit_by_line_keeps_the_rest(Workbench& bench);
void edit_by_text_keeps_the_rest(Workbench& bench);
void hunks_describe_splices();
void rebased_hunks_keep_their_lines();

}  // namespace kerf::testing
