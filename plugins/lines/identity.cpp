#include "identity.hpp"

#include <algorithm>
#include <utility>

namespace kerf::lines {
namespace {

/// Hands out the lines of a list of segments, some at a time.
class SegmentReader {
public:
    explicit SegmentReader(const std::vector<Segment>& segments) : next_(segments.begin()) {}

    template <class Receive>
    void take(uint64_t lines, Receive receive) {
        while (lines > 0) {
            if (rest_.count == 0) rest_ = *next_++;
            Segment part = rest_;
            part.count = static_cast<uint32_t>(std::min<uint64_t>(lines, rest_.count));
            rest_.first += part.count;
            rest_.count -= part.count;
            rest_.gap = 0;
            lines -= part.count;
            receive(part);
        }
    }

private:
    std::vector<Segment>::const_iterator next_;
    Segment rest_{0, 0};
};

}  // namespace

Identity::Identity(uint64_t line_count) : line_count_(line_count), next_serial_(line_count) {
    if (line_count > 0) segments_.push_back({0, static_cast<uint32_t>(line_count)});
}

Identity Identity::after(std::span<const kerf_hunk> hunks, Author author, Version version,
                         std::vector<Segment>* removed) const {
    Identity next(0);
    next.next_serial_ = next_serial_;
    next.segments_.reserve(segments_.size() + 2 * hunks.size());
    SegmentReader reader(segments_);
    uint64_t passed = 0;
    bool after_gap = false;

    const auto keep_until = [&](uint64_t end) {
        const bool moved = passed != next.line_count_;
        reader.take(end - passed, [&](Segment part) {
            if (moved) (author == Author::session ? part.moved_by_session : part.moved_by_other) = version;
            if (std::exchange(after_gap, false)) {
                part.gap = version;
                part.gap_author = author;
            }
            next.segments_.push_back(part);
        });
        next.line_count_ += end - std::exchange(passed, end);
    };
    for (const kerf_hunk& hunk : hunks) {
        keep_until(hunk.old_first);
        reader.take(hunk.old_count, [&](const Segment& part) {
            if (removed != nullptr) removed->push_back(part);
        });
        passed += hunk.old_count;
        after_gap = hunk.new_count == 0;
        if (after_gap) continue;
        next.segments_.push_back({.first = next.next_serial_,
                                  .count = static_cast<uint32_t>(hunk.new_count),
                                  .born = version,
                                  .author = author});
        next.next_serial_ += hunk.new_count;
        next.line_count_ += hunk.new_count;
    }
    keep_until(line_count_);
    return next;
}

std::optional<Identity::Found> Identity::find(Serial serial) const {
    uint64_t index = 0;
    for (const Segment& segment : segments_) {
        if (serial >= segment.first && serial - segment.first < segment.count)
            return Found{index + serial - segment.first, &segment};
        index += segment.count;
    }
    return std::nullopt;
}

}  // namespace kerf::lines
