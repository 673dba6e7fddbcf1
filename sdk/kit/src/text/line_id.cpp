#include "kerf/kit/line_id.hpp"

#include <charconv>

#include "kerf/kit/lines.hpp"

namespace kerf::kit {
namespace {

template <class Number>
bool parse_whole(std::string_view text, Number& number, int base) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

std::string to_string(kerf_line_id id) {
    constexpr std::string_view digits = "0123456789abcdef";
    return std::to_string(id.number) += {':', digits[id.hash >> 4U], digits[id.hash & 15U]};
}

std::optional<Position> Position::parse(std::string_view text) {
    text = trimmed(text);
    const size_t colon = text.find(':');
    Position position;
    if (!parse_whole(text.substr(0, colon), position.number, 10)) return std::nullopt;
    if (colon == std::string_view::npos) return position;

    const std::string_view digits = text.substr(colon + 1, text.find('|') - colon - 1);
    uint8_t hash = 0;
    if (position.number < 1 || digits.size() != 2 || !parse_whole(digits, hash, 16)) return std::nullopt;
    position.hash = hash;
    return position;
}

std::string to_string(const Position& position) {
    return position.hash ? to_string(position.id()) : std::to_string(position.number);
}

}  // namespace kerf::kit
