#include "meaning.hpp"

#include <algorithm>

namespace kerf::lines {
namespace {

/// A line that the id was shown for.
struct Candidate {
    Serial serial;
    const Showing* showing;  // the latest
    std::optional<Identity::Found> now;

    bool is_at(kerf_line_id id) const { return now && now->index + 1 == id.number; }
    bool moved_by_other() const { return now && now->segment->moved_by_other > showing->version; }
};

/// Which earlier meanings of an id survive a showing of it, from the most to none.
enum class Survivors { all, followable, none };

Survivors survivors_of(uint32_t manner, bool shared) {
    if (manner == KERF_SHOWN_TARGET) return Survivors::none;
    if (manner == KERF_SHOWN_DIFF || shared) return Survivors::all;
    return manner == KERF_SHOWN_NEARBY || manner == KERF_SHOWN_DELTA ? Survivors::followable : Survivors::none;
}

/// Newest first.
std::vector<Candidate> candidates_for(kerf_line_id id, const FileRecord& record, const Asker& asker) {
    std::vector<Candidate> candidates;
    Survivors survivors = Survivors::all;
    bool rewritten = false;
    for (auto showing = record.showings().rbegin(); showing != record.showings().rend() && survivors != Survivors::none;
         ++showing) {
        const auto serial = showing->line_under(id);
        if (!serial || !counts_for(showing->sent, asker.arrival)) continue;
        const Candidate candidate{*serial, &*showing, record.identity().find(*serial)};
        const bool known = std::any_of(candidates.begin(), candidates.end(),
                                       [&](const Candidate& newer) { return newer.serial == *serial; });
        // Where the session replaced a line and its own new line got the same id, it can only mean the new one.
        const bool superseded = candidate.now
                                    ? survivors == Survivors::followable && candidate.moved_by_other()
                                    : survivors != Survivors::all || (rewritten && record.removed_by_session(*serial));
        if (!known && !superseded) candidates.push_back(candidate);

        survivors = std::max(survivors, survivors_of(showing->manner, asker.shared));
        const Segment* segment = candidate.now ? candidate.now->segment : nullptr;
        rewritten = rewritten ||
                    (segment != nullptr && segment->author == Author::session && segment->born == showing->version);
    }
    return candidates;
}

const Segment& segment_at(uint64_t number, const Identity& identity) {
    auto segment = identity.segments().begin();
    for (; number > segment->count; ++segment) number -= segment->count;
    return *segment;
}

Meaning never_shown(kerf_line_id id, bool fits, const FileRecord& record, const Asker& asker) {
    if (!fits) return {id, Meaning::misfit};
    Version seen = 0;
    Version looked_at = 0;  // a diff is only a glimpse
    for (const Showing& showing : record.showings()) {
        if (!counts_for(showing.sent, asker.arrival)) continue;
        seen = std::max(seen, showing.version);
        if (showing.manner != KERF_SHOWN_DIFF) looked_at = std::max(looked_at, showing.version);
    }
    if (seen == 0) return {id, Meaning::in_place, id.number, UINT32_MAX};
    const Segment& segment = segment_at(id.number, record.identity());
    const bool disturbed =
        std::max(segment.moved_by_other, segment.author == Author::session ? 0 : segment.born) > looked_at;
    const bool is_stale = record.last_outside_change() > seen || (looked_at != 0 && disturbed);
    return {id, is_stale ? Meaning::stale : Meaning::in_place, id.number, seen};
}

}  // namespace

Meaning meaning_of(kerf_line_id id, bool fits, const FileRecord& record, const Asker& asker) {
    std::vector<Candidate> candidates = candidates_for(id, record, asker);
    if (candidates.empty()) return never_shown(id, fits, record, asker);

    const auto here =
        std::find_if(candidates.begin(), candidates.end(), [&](const Candidate& some) { return some.is_at(id); });
    const Showing* showing_here = here != candidates.end() ? here->showing : nullptr;
    if (showing_here != nullptr && candidates.size() == 1)
        return {id, Meaning::in_place, id.number, showing_here->version, showing_here};
    std::vector<Reading> readings;
    for (const Candidate& some : candidates) {
        const bool usable = some.is_at(id) || (some.now && !some.moved_by_other());
        readings.push_back({usable ? some.now->index + 1 : 0, some.showing});
    }
    if (showing_here != nullptr) candidates.erase(here);

    const auto existing =
        std::find_if(candidates.begin(), candidates.end(), [](const Candidate& some) { return some.now.has_value(); });
    if (existing == candidates.end()) return {id, Meaning::gone};
    Meaning meaning{id, Meaning::followed, existing->now->index + 1, existing->showing->version, existing->showing};
    if (existing->moved_by_other()) {
        meaning.kind = Meaning::moved;
    } else if (fits || candidates.size() > 1) {
        meaning.kind = Meaning::ambiguous;
        meaning.readings = std::move(readings);
    }
    return meaning;
}

}  // namespace kerf::lines
