#pragma once

#include "kerf/cpp/descriptor.hpp"

namespace kerf::host {

/// Takes standard input and output for private use, and leaves /dev/null and stderr in their place, so that a
/// plugin's stray printf cannot corrupt the protocol. Build it first, before any thread or plugin.
struct ProcessIo {
    ProcessIo();

    /// From here on SIGTERM, SIGINT and SIGHUP make the returned descriptor readable and do not end the process.
    static Fd catch_stop_signals();

    Fd input;
    Fd output;
};

}  // namespace kerf::host
