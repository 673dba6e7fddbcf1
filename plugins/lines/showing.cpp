#include "showing.hpp"

#include <algorithm>

namespace kerf::lines {

Showing::Showing(std::span<const kerf_line_id> ids, const Identity& identity, Version at, uint32_t how, Sent when)
    : version(at), manner(how), sent(std::move(when)) {
    auto segment = identity.segments().begin();
    uint64_t segment_start = 1;
    hashes_.reserve(ids.size());
    for (const kerf_line_id& id : ids) {
        for (; id.number - segment_start >= segment->count; ++segment) segment_start += segment->count;
        const Serial serial = segment->first + id.number - segment_start;
        const auto continues = [&](const Run& run) {
            return run.number + run.count == id.number && run.serial + run.count == serial;
        };
        if (runs_.empty() || !continues(runs_.back()))
            runs_.push_back({id.number, serial, 0, static_cast<uint32_t>(hashes_.size())});
        ++runs_.back().count;
        hashes_ += static_cast<char>(id.hash);
    }
}

std::optional<Serial> Showing::line_under(kerf_line_id id) const {
    const auto run = std::partition_point(runs_.begin(), runs_.end(),
                                          [&](const Run& some) { return some.number + some.count <= id.number; });
    if (run == runs_.end() || run->number > id.number) return std::nullopt;
    const uint64_t offset = id.number - run->number;
    return static_cast<uint8_t>(hashes_[run->first_hash + offset]) == id.hash ? std::optional(run->serial + offset)
                                                                              : std::nullopt;
}

uint64_t Showing::shown_from(Serial serial) const {
    for (const Run& run : runs_) {
        if (serial >= run.serial && serial - run.serial < run.count) return run.count - (serial - run.serial);
    }
    return 0;
}

bool Showing::repeats(const Showing& other) const {
    return version == other.version && manner == other.manner && runs_ == other.runs_ && hashes_ == other.hashes_;
}

}  // namespace kerf::lines
