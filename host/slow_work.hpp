// How code deep in a call tells whoever runs its thread that the call now depends on another machine.
#pragma once

#include <functional>
#include <utility>

namespace kerf::host {

/// Set by the owner of the thread. It runs at most once.
inline thread_local std::function<void()> on_slow_work;

inline void announce_slow_work() {
    if (on_slow_work) std::exchange(on_slow_work, nullptr)();
}

}  // namespace kerf::host
