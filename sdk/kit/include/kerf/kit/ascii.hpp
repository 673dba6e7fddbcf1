// Keywords and numbers, whatever the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace kerf::kit {

constexpr char lower_case(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte | 0x20) : byte; }

inline std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& byte : lowered) byte = lower_case(byte);
    return lowered;
}

/// Nothing unless all of `text` is one number that the type can hold.
template <class Number>
std::optional<Number> parse_number(std::string_view text, int base = 10) {
    Number number{};
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    if (fault != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

}  // namespace kerf::kit
