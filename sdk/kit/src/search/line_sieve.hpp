#pragma once

#include <array>
#include <bitset>
#include <functional>

#include "regex_tree.hpp"

namespace kerf::kit {

/// Rules out lines that a regex cannot match, at one table look-up a byte, where backtracking would try every start.
/// It is a deterministic automaton over ASCII, and lets through any line with another byte.
class LineSieve {
public:
    using Ascii = std::bitset<128>;
    /// The ASCII characters that a node of the kind `set` may match.
    using Members = std::function<Ascii(std::string_view set)>;

    /// Nothing if the automaton would be too large.
    static std::optional<LineSieve> build(const RegexTree& regex, const Members& members);

    /// An offset in the first line that may match, or npos. A line starts at `from`.
    size_t find(std::string_view text, size_t from) const;

private:
    class Builder;

    // A state is the offset of its row in the table.
    static constexpr uint32_t passed = 0;

    std::array<uint8_t, 256> column_of_ = {};
    std::vector<uint32_t> table_;
    uint32_t start_ = passed;
};

}  // namespace kerf::kit
