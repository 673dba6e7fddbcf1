#include "kerf/kit/line_memory.hpp"

#include <xxhash.h>

#include <algorithm>

#include "kerf/kit/lines.hpp"

namespace kerf::kit {

LineMemory::LineMemory(const Call& call)
    : service_(call.host().require<kerf_lines_service>(KERF_LINES_SERVICE)), call_(call.handle()) {}

void LineMemory::shown(const kerf_text& text, uint32_t manner, std::vector<kerf_line_id> ids) const {
    const auto rises = [](kerf_line_id left, kerf_line_id right) { return left.number < right.number; };
    const auto same = [](kerf_line_id left, kerf_line_id right) { return left.number == right.number; };
    if (!std::is_sorted(ids.begin(), ids.end(), rises)) std::sort(ids.begin(), ids.end(), rises);
    ids.erase(std::unique(ids.begin(), ids.end(), same), ids.end());
    checked(service_.shown, service_.self, call_, &text, manner, ids.data(), ids.size());
}

std::vector<Verdict> LineMemory::check(const kerf_text& text, std::span<const kerf_claim> claims) const {
    std::vector<Verdict> verdicts;
    const auto receive = [&](const kerf_verdict* verdict) {
        verdicts.push_back({verdict->granted != 0,
                            verdict->lines,
                            std::string(view(verdict->message)),
                            {verdict->targets, verdict->targets + verdict->target_count}});
    };
    checked_each<const kerf_verdict*>(receive, service_.check, service_.self, call_, &text, claims.data(),
                                      claims.size());
    return verdicts;
}

void LineMemory::will_edit(const kerf_text& before, const kerf_text& after, std::span<const kerf_hunk> hunks,
                           uint32_t flags) const {
    checked(service_.will_edit, service_.self, call_, &before, &after, hunks.data(), hunks.size(), flags);
}

void LineMemory::did_edit(bool committed) const noexcept {
    // The files are written by now. If this fails, the edit is later taken for someone else's, which is safe.
    service_.did_edit(service_.self, call_, committed ? 1 : 0, nullptr);
}

std::optional<Delta> LineMemory::delta(const kerf_text& text) const {
    std::optional<Delta> result;
    const auto receive = [&](const kerf_delta* delta) {
        result = Delta{{delta->hunks, delta->hunks + delta->hunk_count}, std::string(view(delta->old_hashes))};
    };
    checked_each<const kerf_delta*>(receive, service_.delta, service_.self, call_, &text);
    return result;
}

kerf_text describe_text(std::string_view file, std::string_view content) {
    return {sizeof(kerf_text), 1, borrow(file), XXH3_64bits(content.data(), content.size()), count_lines(content),
            borrow(content)};
}

}  // namespace kerf::kit
