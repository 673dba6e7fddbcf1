#include "kerf/kit/diff.hpp"

#include <xxhash.h>

#include <algorithm>
#include <optional>

#include "kerf/kit/line_id.hpp"

namespace kerf::kit {
namespace {

using Keys = std::span<const LineKey>;

constexpr int64_t max_edits = 1000;  // Myers' trace takes the square of this
constexpr int max_anchor_depth = 3;

struct Pair {
    size_t before, after;
};

/// Pairs of lines that occur once on each side, in the order of `before`.
std::vector<Pair> unique_pairs(Keys before, Keys after) {
    struct Slot {
        LineKey key = 0;
        uint32_t after = 0;
        uint8_t in_before = 0, in_after = 0;
    };
    std::vector<Slot> table(2 * before.size() + 1);
    const auto slot = [&](LineKey key) -> Slot& {
        size_t at = (key >> 8U) % table.size();
        while (table[at].in_before != 0 && table[at].key != key) at = (at + 1) % table.size();
        return table[at];
    };
    for (const LineKey key : before) {
        Slot& entry = slot(key);
        entry.key = key;
        entry.in_before = entry.in_before == 0 ? 1 : 2;
    }
    for (size_t index = 0; index < after.size(); ++index) {
        if (Slot& entry = slot(after[index]); entry.in_before == 1) {
            entry.after = static_cast<uint32_t>(index);
            entry.in_after = entry.in_after == 0 ? 1 : 2;
        }
    }
    std::vector<Pair> pairs;
    for (size_t index = 0; index < before.size(); ++index) {
        if (const Slot& entry = slot(before[index]); entry.in_after == 1) pairs.push_back({index, entry.after});
    }
    return pairs;
}

/// The longest run of pairs that rises on both sides, by patience sorting.
std::vector<Pair> longest_rising(const std::vector<Pair>& pairs) {
    std::vector<size_t> tops;
    std::vector<size_t> previous(pairs.size());
    for (size_t index = 0; index < pairs.size(); ++index) {
        const auto pile = std::partition_point(tops.begin(), tops.end(),
                                               [&](size_t top) { return pairs[top].after < pairs[index].after; });
        previous[index] = pile == tops.begin() ? 0 : *(pile - 1);
        if (pile == tops.end()) {
            tops.push_back(index);
        } else {
            *pile = index;
        }
    }
    std::vector<Pair> run(tops.size());
    for (size_t at = run.size(), index = tops.empty() ? 0 : tops.back(); at-- > 0; index = previous[index]) {
        run[at] = pairs[index];
    }
    return run;
}

class Differ {
public:
    Differ(Keys before, Keys after)
        : before_(before),
          after_(after),
          steps_left_(2'000'000 + 40 * static_cast<int64_t>(before.size() + after.size())) {}

    std::vector<Hunk> run() {
        compare(before_, after_, 0);
        return std::move(hunks_);
    }

private:
    void compare(Keys before, Keys after, int depth) {
        const auto head = std::mismatch(before.begin(), before.end(), after.begin(), after.end());
        before = {head.first, before.end()};
        after = {head.second, after.end()};
        const auto tail = std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend());
        before = {before.begin(), tail.first.base()};
        after = {after.begin(), tail.second.base()};

        if (before.empty() || after.empty()) return add(before, after);
        if (myers(before, after)) return;
        const auto anchors =
            depth < max_anchor_depth ? longest_rising(unique_pairs(before, after)) : std::vector<Pair>();
        if (anchors.empty()) return add(before, after);
        Pair from{0, 0};
        for (const Pair& anchor : anchors) {
            compare(before.subspan(from.before, anchor.before - from.before),
                    after.subspan(from.after, anchor.after - from.after), depth + 1);
            from = {anchor.before + 1, anchor.after + 1};
        }
        compare(before.subspan(from.before), after.subspan(from.after), depth + 1);
    }

    /// The greedy algorithm of "An O(ND) Difference Algorithm and Its Variations". False if it gives up.
    bool myers(Keys before, Keys after) {
        const auto width = static_cast<int64_t>(before.size());
        const auto height = static_cast<int64_t>(after.size());
        furthest_.clear();
        for (int64_t edits = 0; edits <= max_edits && steps_left_ > 0; ++edits) {
            for (int64_t diagonal = -edits; diagonal <= edits; diagonal += 2) {
                int64_t x = 0;
                if (edits > 0)
                    x = by_insertion(edits, diagonal) ? reach(edits - 1, diagonal + 1)
                                                      : reach(edits - 1, diagonal - 1) + 1;
                const int64_t start = x;
                while (x < width && x - diagonal < height && before[x] == after[x - diagonal]) ++x;
                steps_left_ -= 1 + x - start;
                furthest_.push_back(x);
                if (x >= width && x - diagonal >= height) {
                    trace_back(before, after, edits);
                    return true;
                }
            }
        }
        return false;
    }

    int64_t reach(int64_t edits, int64_t diagonal) const {
        return furthest_[(edits * (edits + 1) + diagonal + edits) / 2];
    }

    bool by_insertion(int64_t edits, int64_t diagonal) const {
        return diagonal == -edits ||
               (diagonal != edits && reach(edits - 1, diagonal - 1) < reach(edits - 1, diagonal + 1));
    }

    void trace_back(Keys before, Keys after, int64_t edits) {
        std::vector<std::pair<Keys, Keys>> steps;
        for (int64_t diagonal = static_cast<int64_t>(before.size()) - static_cast<int64_t>(after.size()); edits > 0;
             --edits) {
            const bool inserts = by_insertion(edits, diagonal);
            diagonal += inserts ? 1 : -1;
            const int64_t x = reach(edits - 1, diagonal);
            steps.emplace_back(before.subspan(x, inserts ? 0 : 1), after.subspan(x - diagonal, inserts ? 1 : 0));
        }
        for (; !steps.empty(); steps.pop_back()) add(steps.back().first, steps.back().second);
    }

    void add(Keys removed, Keys added) {
        if (removed.empty() && added.empty()) return;
        const auto old_first = static_cast<uint64_t>(removed.data() - before_.data());
        const auto new_first = static_cast<uint64_t>(added.data() - after_.data());
        if (hunks_.empty() || hunks_.back().old_first + hunks_.back().old_count != old_first) {
            hunks_.push_back({old_first, 0, new_first, 0});
        }
        hunks_.back().old_count += removed.size();
        hunks_.back().new_count += added.size();
    }

    Keys before_, after_;
    int64_t steps_left_;
    std::vector<int64_t> furthest_;  // for each number of edits, how far each diagonal gets
    std::vector<Hunk> hunks_;
};

}  // namespace

LineKey line_key(std::string_view line) { return XXH3_64bits(line.data(), line.size()) << 8U | line_hash(line); }

std::vector<LineKey> line_keys(std::string_view text) {
    std::vector<LineKey> keys;
    keys.reserve(count_lines(text));
    while (!text.empty()) keys.push_back(line_key(take_line(text)));
    return keys;
}

std::vector<LineKey> line_keys_with_ends(const Lines& lines) {
    std::vector<LineKey> keys(lines.size());
    for (size_t index = 0; index < keys.size(); ++index) {
        const std::string_view line = lines.with_end(index);
        keys[index] = XXH3_64bits(line.data(), line.size());
    }
    return keys;
}

std::vector<Hunk> diff(Keys before, Keys after) { return Differ(before, after).run(); }

const Hunk* rebase(std::span<Hunk> ours, std::span<const Hunk> theirs) {
    auto other = theirs.begin();
    uint64_t shift = 0;  // wraps around when negative
    for (Hunk& hunk : ours) {
        const uint64_t end = hunk.old_first + hunk.old_count;
        for (; other != theirs.end(); ++other) {
            // Two insertions at one place have no order.
            if (hunk.old_count == 0 && other->old_count == 0 && hunk.old_first == other->old_first) return &*other;
            if (other->old_first + other->old_count > hunk.old_first) break;
            shift += other->new_count - other->old_count;
        }
        if (other != theirs.end() && other->old_first < end) return &*other;
        hunk.old_first += shift;
    }
    return nullptr;
}

}  // namespace kerf::kit
