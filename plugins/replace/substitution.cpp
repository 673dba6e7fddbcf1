#include "substitution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/exact_match.hpp"
#include "kerf/kit/utf8.hpp"

namespace kerf::replacing {
namespace {

std::string escaped(std::string_view literal) {
    std::string regex;
    for (const char byte : literal) {
        if (std::ispunct(static_cast<unsigned char>(byte)) != 0) regex += '\\';
        regex += byte;
    }
    return regex;
}

std::string searched_text(const std::string& old_text, bool regex, bool word) {
    if (!regex && old_text.find('\n') != std::string::npos) {
        const auto lines = kit::split_lines(old_text);
        const auto longest = std::max_element(lines.begin(), lines.end(),
                                              [](auto left, auto right) { return left.size() < right.size(); });
        if (word || longest->empty())
            throw Error("A text of several lines needs more than line breaks, and cannot be matched with `word`.");
        return std::string(*longest);
    }
    if (!word) return old_text;
    // Checked alone first, so that an unbalanced ")" cannot close the group below.
    if (regex) const kit::Pattern alone(old_text, {.regex = true});
    return R"((?<![\w\p{M}])(?:)" + (regex ? old_text : escaped(old_text)) + R"()(?![\w\p{M}]))";
}

/// In a file that is not UTF-8, a byte that PCRE2 cannot read is most likely a letter.
bool touches_unknown_byte(std::string_view line, kit::Span match) {
    const auto is_high = [&](size_t at) { return at < line.size() && static_cast<unsigned char>(line[at]) >= 0x80; };
    return (is_high(match.begin - 1) || is_high(match.end)) && !kit::is_utf8(line);
}

}  // namespace

Substitution::Substitution(std::string old_text, std::string_view new_text, bool regex, bool word)
    : old_text_(std::move(old_text)),
      word_(word),
      spans_lines_(!regex && old_text_.find('\n') != std::string::npos),
      pattern_(searched_text(old_text_, regex, word), {.regex = regex || word}) {
    if (regex) {
        parse_template(new_text);
    } else {
        parts_.back().text = new_text;
    }
}

void Substitution::parse_template(std::string_view text) {
    while (!text.empty()) {
        const bool braced = text.starts_with("${");
        const char* digits = text.data() + (braced ? 2 : 1);
        size_t group = 0;
        const auto [end, fault] = std::from_chars(digits, text.data() + text.size(), group);
        const auto length = static_cast<size_t>(end - text.data());
        if (!text.starts_with('$') || end == digits || (braced && !text.substr(length).starts_with('}'))) {
            parts_.back().text += text.front();
            text.remove_prefix(text.starts_with("$$") ? 2 : 1);
            continue;
        }
        if (fault != std::errc() || group > pattern_.group_count()) {
            throw Error(fmt::format(
                "`new_text` names {}, but the regex has {} groups. Write $$ for a dollar, and ${{1}} before a digit.",
                kit::abridged(text.substr(0, length + (braced ? 1 : 0)), 30), pattern_.group_count()));
        }
        parts_.back().group = group;
        parts_.emplace_back();
        text.remove_prefix(length + (braced ? 1 : 0));
    }
}

std::vector<kit::Splice> Substitution::across_lines(const kit::Lines& lines) const {
    const auto spans = kit::find_exact(lines.text(), old_text_).spans;
    kit::require_editable_size(spans.size() * parts_.front().text.size());
    std::vector<kit::Splice> splices;
    splices.reserve(spans.size());
    for (const kit::Span& span : spans) splices.push_back(kit::splice_for(lines, span, parts_.front().text));
    return splices;
}

std::vector<kit::Splice> Substitution::splices(const kit::Lines& lines, kit::Matcher& matcher) const {
    if (spans_lines_) return across_lines(lines);
    std::vector<kit::Splice> splices;
    size_t added = 0;
    matcher.each_line(lines.text(), [&](std::string_view line, size_t) {
        const auto start = static_cast<size_t>(line.data() - lines.text().data());
        size_t previous_end = SIZE_MAX;
        for (size_t from = 0; from <= line.size();) {
            const auto match = matcher.find(line, from);
            if (!match) return;
            const bool empty = match->begin == match->end;
            from = match->end + (empty ? 1 : 0);
            while (empty && from < line.size() && kit::is_continuation(line[from])) ++from;
            // As in sed, an empty match right after another is none.
            if ((empty && match->begin == previous_end) || (word_ && touches_unknown_byte(line, *match))) continue;
            previous_end = match->end;

            std::string text;
            for (const Part& part : parts_)
                text.append(part.text).append(part.group ? matcher.group(line, *part.group) : "");
            kit::require_editable_size(added += text.size());
            splices.push_back(kit::splice_for(lines, {start + match->begin, start + match->end}, text));
        }
    });
    return splices;
}

}  // namespace kerf::replacing
