#include "near_misses.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "difference.hpp"

namespace kerf::editing {
namespace {

constexpr size_t places_to_report = 3;
constexpr size_t places_to_score = 24;
constexpr size_t max_votes_a_line = 4;

/// How often each pair of neighbouring bytes occurs in some lines, blanks aside. Likeness is the share of pairs that
/// two texts have in common, which takes linear time where an edit distance would take the square.
class Pairs {
public:
    explicit Pairs(std::span<const std::string_view> lines) {
        for (const std::string_view line : lines) total_ += each(line, [&](size_t pair) { ++counts_[pair]; });
    }

    double likeness(std::span<const std::string_view> lines) {
        size_t theirs = 0;
        for (const std::string_view line : lines) {
            theirs += each(line, [&](size_t pair) {
                if (counts_[pair] == 0) return;
                --counts_[pair];
                taken_.push_back(static_cast<uint16_t>(pair));
            });
        }
        const auto shared = static_cast<double>(taken_.size());
        for (const uint16_t pair : taken_) ++counts_[pair];
        taken_.clear();
        if (shared == 0) return 0;
        // The wanted text may be just part of a line, so what the file has more counts for less.
        return shared / (0.8 * static_cast<double>(total_) + 0.2 * static_cast<double>(theirs));
    }

private:
    static constexpr size_t buckets = 4096;

    template <class Visit>
    static size_t each(std::string_view line, Visit visit) {
        size_t count = 0;
        size_t previous = 0;
        for (const unsigned char byte : line) {
            if (byte == ' ' || byte == '\t') continue;
            visit((previous * 61 + byte) % buckets);
            previous = byte;
            ++count;
        }
        return count;
    }

    std::array<uint32_t, buckets> counts_{};
    size_t total_ = 0;
    std::vector<uint16_t> taken_;
};

/// For each line, how promising it is as the start of the place: lines that are equal vote for where it would begin,
/// and likeness to the longest wanted line breaks ties.
std::vector<float> promise(const kit::Lines& file, std::span<const std::string_view> wanted) {
    std::unordered_map<std::string_view, std::vector<size_t>> offsets;
    size_t longest = 0;
    for (size_t offset = 0; offset < wanted.size(); ++offset) {
        const std::string_view line = kit::trimmed(wanted[offset]);
        if (!line.empty() && offsets[line].size() < max_votes_a_line) offsets[line].push_back(offset);
        if (line.size() > kit::trimmed(wanted[longest]).size()) longest = offset;
    }
    Pairs probe(wanted.subspan(longest, 1));
    std::vector<float> scores(file.size());
    for (size_t index = 0; index < file.size(); ++index) {
        const std::string_view line = kit::trimmed(file[index]);
        float& start = scores[index - std::min(index, longest)];
        start += static_cast<float>(probe.likeness({&line, 1}));
        const auto equal = offsets.find(line);
        if (equal == offsets.end()) continue;
        for (const size_t offset : equal->second)
            scores[index - std::min(index, offset)] += 1.0F / static_cast<float>(equal->second.size());
    }
    return scores;
}

}  // namespace

std::vector<NearMiss> near_misses(const kit::Lines& file, std::span<const std::string_view> wanted) {
    std::vector<float> scores = promise(file, wanted);
    Pairs all(wanted);
    std::vector<NearMiss> misses;
    while (misses.size() < std::min(places_to_score, file.size())) {
        const auto best = std::max_element(scores.begin(), scores.end());
        if (*best <= 0) break;
        const auto first = static_cast<size_t>(best - scores.begin());
        const size_t count = std::min(wanted.size(), file.size() - first);
        // Places that mostly overlap this one say nothing new.
        std::fill(best - static_cast<ptrdiff_t>(std::min(first, count / 2)),
                  best + static_cast<ptrdiff_t>(count - count / 2), 0.0F);
        std::vector<std::string_view> lines;
        for (size_t index = first; index < first + count; ++index) lines.push_back(file[index]);
        misses.push_back({first, count, std::min(99, static_cast<int>(100 * all.likeness(lines))), first, ""});
    }
    std::stable_sort(misses.begin(), misses.end(),
                     [](const NearMiss& left, const NearMiss& right) { return left.percent > right.percent; });
    misses.resize(std::min(misses.size(), places_to_report));

    for (NearMiss& miss : misses) {
        for (size_t offset = 0; offset < miss.count; ++offset) {
            const auto found =
                difference(wanted[offset], file[miss.first + offset], offset == 0, offset + 1 == wanted.size());
            if (!found) continue;
            // Blanks alone would not have stopped a match of whole lines, so a later difference says more.
            if (miss.why.empty() || !found->only_blanks) {
                miss.differing = miss.first + offset;
                miss.why = found->why;
            }
            if (!found->only_blanks) break;
        }
        if (miss.why.empty()) miss.why = "the file ends before old_text does";
    }
    return misses;
}

}  // namespace kerf::editing
