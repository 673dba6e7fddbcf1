#include "signatures.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace kerf::indexing {

std::optional<uint32_t> Signatures::group_with_room(size_t width) {
    const auto has_room = [&](const Group& group) { return group.mask == width - 1 && group.used != UINT32_MAX; };
    uint32_t& recent = recent_.at(std::countr_zero(width));
    if (recent < groups_.size() && has_room(groups_[recent])) return recent;
    auto group = std::find_if(groups_.begin(), groups_.end(), has_room);
    if (group == groups_.end()) {
        // Names come first: a folder that is not held costs a search more than a file that is not signed.
        auto lease = memory_.take(width * sizeof(uint32_t) + 2 * sizeof(Holders), memory_.total() / 16);
        if (!lease) return std::nullopt;
        group = std::find_if(groups_.begin(), groups_.end(), [](const Group& any) { return !any.words; });
        if (group == groups_.end()) {
            holders_.resize(groups_.size() + 1);
            group = groups_.emplace(groups_.end());
        }
        *group = {std::make_unique<uint32_t[]>(width), static_cast<uint32_t>(width - 1)};
        holders_[group - groups_.begin()].memory = std::move(lease);
    }
    return recent = static_cast<uint32_t>(group - groups_.begin());
}

std::optional<Signatures::Slot> Signatures::add(std::span<const uint8_t> bits, void* owner) {
    const auto number = group_with_room(bits.size());
    if (!number) return std::nullopt;
    Group& group = groups_[*number];
    const auto lane = static_cast<uint32_t>(std::countr_one(group.used));
    const uint32_t bit = 1U << lane;
    uint32_t* words = group.words.get();
    for (size_t at = 0; at < bits.size(); ++at) words[at] = (words[at] & ~bit) | (bits[at] != 0 ? bit : 0);
    group.used |= bit;
    holders_[*number].owners[lane] = owner;
    return *number * lanes + lane;
}

void Signatures::remove(Slot slot) noexcept {
    Group& group = groups_[slot / lanes];
    group.used &= ~(1U << (slot % lanes));
    if (group.used != 0) return;
    group = {};
    holders_[slot / lanes].memory = {};
}

void Signatures::narrow(std::vector<uint32_t>& alive, std::span<const Gram> grams) const {
    std::vector<uint32_t> open;
    for (uint32_t number = 0; number < alive.size(); ++number) {
        if (alive[number] != 0) open.push_back(number);
    }
    for (const Gram gram : grams) {
        // Nearly every load misses the cache. With no branch that depends on one, many are under way at once.
        for (const uint32_t number : open) alive[number] &= groups_[number].words[gram & groups_[number].mask];
        std::erase_if(open, [&](uint32_t number) { return alive[number] == 0; });
    }
}

Signatures::Matches Signatures::match(const Wanted& wanted) const {
    Matches matches;
    std::vector<uint32_t>& alive = matches.by_group;
    for (const Group& group : groups_) alive.push_back(group.used);
    for (const auto& need : wanted) {
        std::vector<uint32_t> with_any(alive.size());
        for (const auto& literal : need) {
            std::vector<uint32_t> with_this = alive;
            narrow(with_this, literal);
            std::transform(with_any.begin(), with_any.end(), with_this.begin(), with_any.begin(), std::bit_or());
        }
        alive = std::move(with_any);
    }
    for (size_t number = 0; number < alive.size(); ++number) {
        for (uint32_t rest = alive[number]; rest != 0; rest &= rest - 1)
            matches.owners.push_back(holders_[number].owners[std::countr_zero(rest)]);
    }
    return matches;
}

}  // namespace kerf::indexing
