#include "kerf/kit/utf8.hpp"

#include <utf8.h>

#include <iterator>

namespace kerf::kit {

bool is_ascii(std::string_view bytes) {
    // No early exit within a block, so that the compiler vectorises it.
    constexpr size_t block = 1024;
    for (size_t at = 0; at < bytes.size(); at += block) {
        unsigned char bits = 0;
        for (const char byte : bytes.substr(at, block)) bits |= static_cast<unsigned char>(byte);
        if (bits >= 0x80) return false;
    }
    return true;
}

bool is_utf8(std::string_view bytes) { return is_ascii(bytes) || utf8::is_valid(bytes.begin(), bytes.end()); }

std::string repair_utf8(std::string_view bytes) {
    if (is_utf8(bytes)) return std::string(bytes);
    std::string text;
    utf8::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(text));
    return text;
}

std::string_view utf8_prefix(std::string_view text, size_t limit) {
    if (text.size() <= limit) return text;
    for (int steps = 0; steps < 3 && limit > 0 && is_continuation(text[limit]); ++steps) --limit;
    return text.substr(0, limit);
}

std::string abridged(std::string_view text, size_t limit) {
    return repair_utf8(utf8_prefix(text, limit)) + (text.size() > limit ? "…" : "");
}

std::u32string code_points(std::string_view text) {
    std::u32string points;
    utf8::utf8to32(text.begin(), text.end(), std::back_inserter(points));
    return points;
}

}  // namespace kerf::kit
