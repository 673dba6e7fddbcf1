// A file's state in a change or in the history.
#pragma once

#include "kerf/abi/write.h"
#include "kerf/cpp/boundary.hpp"

namespace kerf {

constexpr kerf_state state_of(uint32_t kind, std::string_view bytes = {}) {
    return {sizeof(kerf_state), kind, KERF_KEEP, KERF_KEEP, KERF_KEEP, 0, borrow(bytes)};
}

/// A kerf_state that owns its bytes.
struct State {
    uint32_t kind = KERF_ABSENT;
    uint32_t mode = KERF_KEEP;
    uint32_t owner = KERF_KEEP;
    uint32_t group = KERF_KEEP;
    uint32_t folders = 0;
    std::string bytes = {};

    static State copy_of(const kerf_state& state) {
        return {state.kind, state.mode, state.owner, state.group, state.folders, std::string(view(state.bytes))};
    }
    kerf_state borrowed() const { return {sizeof(kerf_state), kind, mode, owner, group, folders, borrow(bytes)}; }
    bool holds_same_as(const kerf_state& other) const { return kind == other.kind && bytes == view(other.bytes); }
};

}  // namespace kerf
