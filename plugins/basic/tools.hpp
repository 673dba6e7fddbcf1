#pragma once

#include "kerf/plugin.hpp"

namespace kerf::basic {

void add_read(Host& host);
void add_write_and_edit(Host& host);
void add_grep(Host& host);
void add_glob(Host& host);

}  // namespace kerf::basic
