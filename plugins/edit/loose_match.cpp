#include "loose_match.hpp"

#include <deque>

#include "indentation.hpp"

namespace kerf::editing {
namespace {

bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }

/// Whether `squeezed(line)` is `wanted`. Most lines are turned down at their first bytes.
bool squeezes_to(std::string_view line, std::string_view wanted) {
    size_t matched = 0;
    for (const char byte : kit::trimmed(line)) {
        if (is_blank(byte) && wanted[matched - 1] == ' ') continue;
        if (matched == wanted.size() || wanted[matched++] != (is_blank(byte) ? ' ' : byte)) return false;
    }
    return matched == wanted.size();
}

std::vector<kit::LineKey> keys_of(std::span<const std::string_view> lines) {
    std::vector<kit::LineKey> keys;
    for (const std::string_view line : lines) keys.push_back(kit::line_key(line));
    return keys;
}

}  // namespace

std::string squeezed(std::string_view line) {
    std::string result;
    for (const char byte : kit::trimmed(line)) {
        if (!is_blank(byte) || result.back() != ' ') result += is_blank(byte) ? ' ' : byte;
    }
    return result;
}

std::vector<size_t> find_loosely(const kit::Lines& file, std::span<const std::string_view> wanted, size_t limit) {
    // Knuth-Morris-Pratt over lines: linear even in a file of identical ones.
    std::vector<std::string> pattern;
    for (const std::string_view line : wanted) pattern.push_back(squeezed(line));
    std::vector<size_t> fallback(pattern.size() + 1);
    const auto extend = [&](size_t matched, std::string_view line) -> size_t {
        for (;; matched = fallback[matched]) {
            if (matched < pattern.size() && squeezes_to(line, pattern[matched])) return matched + 1;
            if (matched == 0) return 0;
        }
    };
    for (size_t length = 2; length <= pattern.size(); ++length)
        fallback[length] = extend(fallback[length - 1], pattern[length - 1]);

    std::vector<size_t> places;
    for (size_t index = 0, matched = 0; index < file.size() && places.size() < limit; ++index) {
        matched = extend(matched, file[index]);
        if (matched == pattern.size()) places.push_back(index + 1 - matched);
    }
    return places;
}

kit::Revision replace_loosely(const kit::Lines& file, size_t first, std::span<const std::string_view> old_lines,
                              std::span<const std::string_view> new_lines) {
    const Reindenter reindenter(file, first, old_lines, new_lines);
    std::deque<std::string> storage;
    std::vector<kit::LineEdit> edits;
    for (const kit::Hunk& hunk : kit::diff(keys_of(old_lines), keys_of(new_lines))) {
        kit::LineEdit& edit = edits.emplace_back(kit::LineEdit{first + hunk.old_first, hunk.old_count, {}});
        for (size_t offset = 0; offset < hunk.new_count; ++offset) {
            const size_t near = hunk.old_count > 0 ? hunk.old_first + std::min<size_t>(offset, hunk.old_count - 1)
                                                   : std::max<size_t>(hunk.old_first, 1) - 1;
            edit.lines.emplace_back(
                storage.emplace_back(reindenter.reindent(new_lines[hunk.new_first + offset], near)));
        }
    }
    return kit::revise_lines(file, edits);
}

}  // namespace kerf::editing
