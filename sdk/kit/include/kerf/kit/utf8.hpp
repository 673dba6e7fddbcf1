#pragma once

#include <string>
#include <string_view>

namespace kerf::kit {

constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";
constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

constexpr bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

constexpr std::string_view without_bom(std::string_view text) {
    return text.substr(text.starts_with(utf8_bom) ? utf8_bom.size() : 0);
}

bool is_ascii(std::string_view bytes);
bool is_utf8(std::string_view bytes);

/// With U+FFFD for whatever is not UTF-8.
std::string repair_utf8(std::string_view bytes);

/// The longest start of `text` that has at most `limit` bytes and ends between characters.
std::string_view utf8_prefix(std::string_view text, size_t limit);

/// For quoting what a user sent in a message: at most `limit` bytes of it, then an ellipsis.
std::string abridged(std::string_view text, size_t limit = 200);

/// `text` must be UTF-8.
std::u32string code_points(std::string_view text);

}  // namespace kerf::kit
