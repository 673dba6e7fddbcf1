// Reads the common part of PCRE2's syntax, for what can be said of a pattern without running it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace kerf::kit {

/// A part of a regex. It matches at least what the real part does: look-arounds and most assertions are left out.
struct RegexNode {
    static constexpr uint32_t unbounded = UINT32_MAX;
    enum Kind : uint8_t { sequence, choice, repeat, character, set, line_start, line_end };

    Kind kind = sequence;
    std::string_view text = {};  // the character itself, or the set as it was written
    std::vector<RegexNode> parts = {};
    uint32_t least = 0, most = 0;  // of a repeat
};

struct RegexTree {
    RegexNode top;
    bool caseless;  // in some part at least
};

/// `regex` must compile, and outlive the result. Nothing if it has something that is not understood.
std::optional<RegexTree> parse_regex(std::string_view regex);

}  // namespace kerf::kit
