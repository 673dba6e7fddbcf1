// A move as a change.
#pragma once

#include "files/change.hpp"

namespace kerf::host {

struct MoveOrder {
    Place from, to;
    bool replace;
    State left_behind;
    std::function<void(uint64_t done, uint64_t total)> progress;
};

/// See kerf_write_service::move.
void move(const MoveOrder& order, const Change::Context& context);

}  // namespace kerf::host
