#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kerf/abi/lines.h"

namespace kerf::lines {

/// Names a line for as long as it is unchanged, wherever it moves.
using Serial = uint64_t;

/// Counts the versions of one file that a session has met, from 1. 0 is never.
using Version = uint32_t;

enum class Author : uint8_t {
    session,
    other,
    unknown  // someone else, in a file of which only a hash was kept
};

/// Neighbouring lines with consecutive serials and one history.
struct Segment {
    Serial first;
    uint32_t count;
    Version born = 0;
    Version moved_by_session = 0;
    Version moved_by_other = 0;
    Version gap = 0;  // when lines last went from just before the first
    Author author = Author::session;
    Author gap_author = Author::session;
};

/// Which line of a file is which. It takes memory for each edit, not for each line.
class Identity {
public:
    struct Found {
        uint64_t index;
        const Segment* segment;
    };

    explicit Identity(uint64_t line_count);

    /// The same lines after `hunks`, which must be in order and within the file. The serials of removed lines are
    /// added to `removed`.
    Identity after(std::span<const kerf_hunk> hunks, Author author, Version version,
                   std::vector<Segment>* removed) const;

    std::optional<Found> find(Serial serial) const;
    const std::vector<Segment>& segments() const { return segments_; }
    uint64_t line_count() const { return line_count_; }

private:
    std::vector<Segment> segments_;
    uint64_t line_count_;
    Serial next_serial_;
};

}  // namespace kerf::lines
