#include "judge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kerf/kit/line_id.hpp"
#include "kerf/kit/names.hpp"

namespace kerf::lines {
namespace {

// With only a hash of the file, any line may be the one that changed. A range up to this long is shown again first.
constexpr uint64_t longest_range_to_show_again = 200;

/// Lets one end of a range say which numbering the other is in: it picks the reading that has moved as far as itself.
void settle(Meaning& unsure, const Meaning& other) {
    if (unsure.kind != Meaning::ambiguous || !other.is_usable()) return;
    const uint64_t line = unsure.id.number + other.line - other.id.number;
    const Reading* in_step = nullptr;
    for (const Reading& reading : unsure.readings) {
        if (reading.line == line && line != 0) {
            in_step = &reading;
        } else if (reading.showing->line_under(other.id)) {
            return;  // one reply printed both ids for another range
        }
    }
    const Showing* showing = in_step != nullptr ? in_step->showing : nullptr;
    if (other.kind == Meaning::followed) {
        if (showing != nullptr && (unsure.readings.size() == 1 || showing->line_under(other.id)))
            unsure = {unsure.id, Meaning::followed, line, showing->version, showing};
    } else if (showing != nullptr ? other.showing == nullptr || other.showing == showing
                                  : other.showing == nullptr && unsure.readings.size() == 1) {
        // An end that has not moved speaks for the present numbering only if it is the newer one.
        if (other.shown_at > unsure.shown_at) unsure = {unsure.id, Meaning::in_place, line, other.shown_at, showing};
    }
}

void add_sentence(std::string& message, const std::string& sentence) {
    message.append(message.empty() || sentence.empty() ? "" : " ").append(sentence);
}

}  // namespace

Meaning Judge::meaning(kerf_line_id id) const {
    const bool fits = id.number >= 1 && id.number <= lines_.size() && kit::line_hash(lines_[id.number - 1]) == id.hash;
    return meaning_of(id, fits, record_, asker_);
}

std::string Judge::id_now(uint64_t number) const { return kit::to_string(kit::id_at(number - 1, lines_[number - 1])); }

void Judge::explain(const Meaning& meaning, kit::Verdict& verdict) const {
    const std::string id = kit::to_string(meaning.id);
    const uint64_t number = meaning.id.number;
    const bool exists = number >= 1 && number <= lines_.size();
    const std::string now = exists ? fmt::format("Line {} is now {}.", number, id_now(number))
                                   : fmt::format("The file has {}.", kit::counted(lines_.size(), "line"));
    const auto refuse = [&](const std::string& reason, bool show_number) {
        verdict.granted = false;
        add_sentence(verdict.message, reason);
        const uint64_t nearest = std::clamp<uint64_t>(number, 1, std::max<size_t>(lines_.size(), 1));
        if (show_number && lines_.size() > 0) verdict.targets.push_back({nearest, nearest});
        if (meaning.line != 0) verdict.targets.push_back({meaning.line, meaning.line});
    };
    switch (meaning.kind) {
    case Meaning::ambiguous:
        if (exists && id_now(number) == id) {
            return refuse(
                fmt::format("{0} fits two lines. The one you were shown has moved to {1}: send that id for it, or "
                            "{0} again for the line now at {2}.",
                            id, id_now(meaning.line), number),
                true);
        }
        return refuse(fmt::format("{} was shown for more than one line. The latest that is left is now {}.", id,
                                  id_now(meaning.line)),
                      false);
    case Meaning::moved:
        // The line now at the number is left out, or the same call would land on it next time.
        return refuse(fmt::format("{} was moved by someone else's edit, and is now {}.", id, id_now(meaning.line)),
                      asker_.shared && exists && id_now(number) == id);
    case Meaning::gone: return refuse(fmt::format("The line shown as {} has changed or is gone. {}", id, now), true);
    case Meaning::misfit: return refuse(fmt::format("{} is no line of this file. {}", id, now), true);
    case Meaning::stale:
        return refuse(fmt::format("{} was never shown, and someone else has changed the file since you saw it.", id),
                      true);
    default: return;
    }
}

bool Judge::was_shown(Serial first, uint64_t count, Version since) const {
    for (uint64_t covered = 0; count > 0; first += covered, count -= covered) {
        covered = 0;
        for (const Showing& showing : record_.showings()) {
            if (showing.version < since || !counts_for(showing.sent, asker_.arrival)) continue;
            if (showing.manner == KERF_SHOWN_WHOLE || showing.manner == KERF_SHOWN_DELTA) return true;
            covered = std::max(covered, std::min(count, showing.shown_from(first)));
        }
        if (covered == 0) return false;
    }
    return true;
}

std::vector<kit::LineSpan> Judge::changes_within(kit::LineSpan range, Version shown_at) const {
    const auto is_news = [&](Version when, Author author, Serial first, uint64_t count) {
        if (when > shown_at) return true;
        if (when == 0 || author == Author::session || shown_at == UINT32_MAX) return false;
        return (author == Author::other || count <= longest_range_to_show_again) && !was_shown(first, count, when);
    };
    std::vector<kit::LineSpan> changes;
    uint64_t start = 1;
    Serial previous = 0;
    for (const Segment& segment : record_.identity().segments()) {
        if (start > range.last) break;
        if (start > range.first && (is_news(segment.gap, segment.gap_author, previous, 1) ||
                                    is_news(segment.gap, segment.gap_author, segment.first, 1))) {
            changes.push_back({start - 1, start});
        }
        const uint64_t first = std::max(start, range.first + 1);
        const uint64_t end = std::min(start + segment.count, range.last);
        if (first < end && is_news(segment.born, segment.author, segment.first + first - start, end - first))
            changes.push_back({first, end - 1});
        start += segment.count;
        previous = segment.first + segment.count - 1;
    }
    return changes;
}

kit::Verdict Judge::judge(const kerf_claim& claim) const {
    const bool is_range = claim.first.number != claim.last.number || claim.first.hash != claim.last.hash;
    Meaning first = meaning(claim.first);
    Meaning last = is_range ? meaning(claim.last) : first;
    settle(first, last);
    settle(last, first);

    kit::Verdict verdict{true, {first.line, last.line}, "", {}};
    explain(first, verdict);
    if (is_range) explain(last, verdict);
    const auto refuse_with_ends = [&](const std::string& reason) {
        verdict.granted = false;
        add_sentence(verdict.message, reason);
        for (const Meaning* end : {&first, &last}) {
            if (end->is_usable()) verdict.targets.push_back({end->line, end->line});
        }
        return verdict;
    };
    if (!verdict.granted) {
        // What the next try would be refused for is shown now as well.
        const uint64_t from = first.line != 0 ? first.line : claim.first.number;
        const uint64_t to = std::min<uint64_t>(last.line != 0 ? last.line : claim.last.number, lines_.size());
        if (from < to) {
            const auto changes = changes_within({from, to}, UINT32_MAX - 1);
            verdict.targets.insert(verdict.targets.end(), changes.begin(), changes.end());
        }
        return refuse_with_ends("");
    }
    if (first.line > last.line) return refuse_with_ends("The range ends before it starts.");
    verdict.targets = changes_within(verdict.lines, std::min(first.shown_at, last.shown_at));
    if (!verdict.targets.empty()) {
        return refuse_with_ends(fmt::format("Lines inside the range changed since you were shown it. It is now {}..{}.",
                                            id_now(first.line), id_now(last.line)));
    }
    for (const Meaning* end : {&first, &last}) {
        if (end->kind != Meaning::followed || (end == &last && !is_range)) continue;
        add_sentence(verdict.message, fmt::format("{} was followed to line {}, where your edits had moved it.",
                                                  kit::to_string(end->id), end->line));
    }
    return verdict;
}

}  // namespace kerf::lines
