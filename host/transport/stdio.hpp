#pragma once

#include "server.hpp"
#include "transport/process_io.hpp"

namespace kerf::host {

/// Serves one session, a message a line. At the end of input, the calls already received are answered first.
/// Once `stop` is readable they are cancelled instead, though a write that has begun is finished.
void serve_stdio(Server& server, const ProcessIo& io, const Fd& stop);

}  // namespace kerf::host
