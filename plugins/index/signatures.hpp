#pragma once

#include <array>
#include <memory>
#include <optional>

#include "grams.hpp"
#include "kerf/kit/allowance.hpp"

namespace kerf::indexing {

/// What a matching block must have: for each need, all the grams of one of its literals.
using Wanted = std::vector<std::vector<std::vector<Gram>>>;

/// The signatures of one tree's blocks. Those of one width lie side by side in groups, so that one word holds the same
/// bit of 32 blocks and a query touches a few words a group.
class Signatures {
public:
    static constexpr uint32_t lanes = 32;
    /// A group's number times `lanes`, plus the lane.
    using Slot = uint32_t;

    explicit Signatures(kit::Allowance& memory) : memory_(memory) {}

    /// Nothing if memory is used up. `owner` is what match() reports.
    std::optional<Slot> add(std::span<const uint8_t> bits, void* owner);
    void remove(Slot slot) noexcept;

    struct Matches {
        bool include(Slot slot) const { return (by_group[slot / lanes] >> (slot % lanes) & 1U) != 0; }

        std::vector<uint32_t> by_group;
        std::vector<void*> owners;
    };
    Matches match(const Wanted& wanted) const;

private:
    struct Group {
        std::unique_ptr<uint32_t[]> words;  // null once the group is empty
        uint32_t mask = 0;                  // the width less one
        uint32_t used = 0;
    };
    struct Holders {
        std::array<void*, lanes> owners;
        kit::Allowance::Share memory;
    };

    std::optional<uint32_t> group_with_room(size_t width);
    void narrow(std::vector<uint32_t>& alive, std::span<const Gram> grams) const;

    kit::Allowance& memory_;
    std::vector<Group> groups_;
    std::vector<Holders> holders_;  // of each group; apart, so that a query runs through little memory
    /// By the power of two that is their width, a group that had room when last seen.
    std::array<uint32_t, 17> recent_ = {};
};

}  // namespace kerf::indexing
