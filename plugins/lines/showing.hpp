#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "identity.hpp"

namespace kerf::lines {

/// When a reply went out: 0 until it has, and for good if it was cut.
using Sent = std::shared_ptr<std::atomic<uint64_t>>;

inline bool counts_for(const Sent& sent, uint64_t arrival) {
    const uint64_t moment = sent->load();
    return moment != 0 && moment < arrival;
}

/// The ids that one reply printed for one file, and the lines that they stood for.
class Showing {
public:
    /// `ids` rise, and are within `identity`.
    Showing(std::span<const kerf_line_id> ids, const Identity& identity, Version version, uint32_t manner, Sent sent);

    std::optional<Serial> line_under(kerf_line_id id) const;
    /// How many lines, from `serial` on, it is sure to have shown.
    uint64_t shown_from(Serial serial) const;
    bool repeats(const Showing& other) const;
    size_t bytes() const { return sizeof(Showing) + 64 + runs_.capacity() * sizeof(Run) + hashes_.capacity(); }

    Version version;
    uint32_t manner;
    Sent sent;

private:
    struct Run {
        uint64_t number;
        Serial serial;
        uint32_t count;
        uint32_t first_hash;
        bool operator==(const Run&) const = default;
    };

    std::vector<Run> runs_;
    std::string hashes_;
};

}  // namespace kerf::lines
