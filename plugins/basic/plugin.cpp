#include "kerf/abi/lines.h"
#include "tools.hpp"

namespace kerf::basic {
namespace {

void start(Host& host) {
    add_read(host);
    add_write_and_edit(host);
    add_grep(host);
    add_glob(host);
}

}  // namespace
}  // namespace kerf::basic

KERF_PLUGIN(kerf::basic::start, .capabilities = KERF_CAN_READ | KERF_CAN_WRITE, .required = {KERF_LINES_SERVICE})
