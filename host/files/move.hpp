// A move as a change. Its first step is the destination's and its second the source's. Neither holds the moved bytes.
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

/// Ends a move that was cut off: completes it if the source has gone, and else takes it back. True if it is complete.
bool settle_move(Journal& journal, const Location& to, const Step& arrival, const Location& from,
                 const Step& departure);

}  // namespace kerf::host
