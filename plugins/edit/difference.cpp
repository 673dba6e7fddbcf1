#include "difference.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kerf/kit/utf8.hpp"
#include "loose_match.hpp"

namespace kerf::editing {
namespace {

constexpr size_t max_compared_bytes = 20000;

// Characters that pass for the ASCII one at the same place in the second string.
constexpr std::u32string_view look_alikes =
    U"\u00A0\u2002\u2003\u2007\u2009\u200A\u202F\u3000\u2018\u2019\u02BC\u2032\u00B4\u201C\u201D\u201E\u2033\u2010"
    U"\u2011\u2012\u2013\u2014\u2212"
    U"\u00D7\u037E\u0430\u0435\u043E\u0440\u0441\u0443\u0445\u0456\u0410\u0412\u0415\u041A\u041C\u041D\u041E\u0420"
    U"\u0421\u0422\u0425\u03BF\u212A";
constexpr std::string_view look_like = R"(        '''''""""------x;aeopcyxiABEKMHOPCTXoK)";
static_assert(look_alikes.size() == look_like.size());
constexpr std::u32string_view invisible = U"\u200B\u200C\u200D\u200E\u200F\u2060\uFEFF\u00AD";

/// As it looks, without blanks.
std::u32string appearance(std::u32string_view text) {
    constexpr char32_t full_width_offset = 0xFEE0;
    std::u32string plain;
    for (char32_t point : text) {
        if (const size_t known = look_alikes.find(point); known != std::u32string_view::npos)
            point = static_cast<unsigned char>(look_like[known]);
        if (point > 0xFF00 && point < 0xFF5F) point -= full_width_offset;
        if (point != ' ' && point != '\t' && invisible.find(point) == std::u32string_view::npos) plain += point;
    }
    return plain;
}

/// The first character of `text` that looks like another, or like nothing, and that `other` has less often.
std::optional<char32_t> disguised(const std::u32string& text, const std::u32string& other) {
    for (const char32_t point : text) {
        if (point < 0x80 || appearance({&point, 1}) == std::u32string_view(&point, 1)) continue;
        if (std::count(other.begin(), other.end(), point) < std::count(text.begin(), text.end(), point)) return point;
    }
    return std::nullopt;
}

std::string name_of(char32_t point) { return fmt::format("U+{:04X}", uint32_t{point}); }

std::string content_difference(std::string_view sent, std::string_view found) {
    if (!kit::is_utf8(found)) return "content; the line has bytes that are not UTF-8, so pass `encoding`";
    const std::u32string ours = kit::code_points(kit::utf8_prefix(kit::trimmed(sent), max_compared_bytes));
    const std::u32string theirs = kit::code_points(kit::utf8_prefix(kit::trimmed(found), max_compared_bytes));
    if (appearance(theirs).find(appearance(ours)) != std::u32string::npos) {
        if (const auto point = disguised(theirs, ours))
            return "the file has the look-alike character " + name_of(*point);
        if (const auto point = disguised(ours, theirs))
            return "old_text has the look-alike character " + name_of(*point);
    }
    // An accent can be part of its letter or follow it, and both look the same.
    const auto is_accent = [](char32_t point) { return point >= 0x300 && point < 0x370; };
    const auto in_file = std::find_if(theirs.begin(), theirs.end(), is_accent);
    const auto in_sent = std::find_if(ours.begin(), ours.end(), is_accent);
    if ((in_file == theirs.end()) == (in_sent == ours.end())) return "content";
    return in_file != theirs.end() ? "content; the file has the separate accent " + name_of(*in_file)
                                   : "content; old_text has the separate accent " + name_of(*in_sent);
}

}  // namespace

std::optional<Difference> difference(std::string_view sent, std::string_view found, bool is_first, bool is_last) {
    const auto fits = [&](std::string_view part, std::string_view whole) {
        if (is_first && is_last)
            return kit::utf8_prefix(whole, max_compared_bytes).find(part) != std::string_view::npos;
        return part == whole || (is_first && whole.ends_with(part)) || (is_last && whole.starts_with(part));
    };
    if (fits(sent, found)) return std::nullopt;
    if (fits(kit::trimmed(sent), kit::trimmed(found))) return Difference{"indentation or trailing blanks", true};
    const auto without_blanks = [](std::string_view line) {
        std::string rest = squeezed(line);
        std::erase(rest, ' ');
        return rest;
    };
    if (fits(without_blanks(sent), without_blanks(found)))
        return Difference{"blanks", squeezed(sent) == squeezed(found)};
    return Difference{content_difference(sent, found), false};
}

}  // namespace kerf::editing
