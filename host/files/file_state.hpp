// A file as a change knows it. Failures throw Error with the bare reason.
#pragma once

#include "files/backend.hpp"
#include "kerf/cpp/state.hpp"

namespace kerf::host {

constexpr uint64_t max_state_bytes = uint64_t{512} << 20U;

/// All of a file, symlink or absent path. `stat` is updated to that of the bytes that were read.
State read_state(const Location& file, kerf_stat& stat);

/// It reads the file only if its kind and size are right.
bool has_state(const Location& file, const State& state);

}  // namespace kerf::host
