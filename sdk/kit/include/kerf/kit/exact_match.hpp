// Finding and replacing a text exactly, but for LF matching CRLF.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/kit/pattern.hpp"
#include "kerf/kit/revision.hpp"

namespace kerf::kit {

/// With LF for each CRLF.
std::string with_plain_line_ends(std::string_view text);

struct ExactMatches {
    std::vector<Span> spans;                // from left to right, without overlap
    std::optional<size_t> overlapped = {};  // where another begins inside the first

    bool several() const { return spans.size() > 1 || overlapped; }
};

/// Up to `limit` places. `wanted` is not empty.
ExactMatches find_exact(std::string_view text, std::string_view wanted, size_t limit = SIZE_MAX);

/// Puts `replacement` in the place of `span`, with that place's line ends, touching only the bytes that differ.
Splice splice_for(const Lines& lines, Span span, std::string_view replacement);

/// Puts `replacement` in the place of each span.
Revision replace_spans(const Lines& lines, const std::vector<Span>& spans, std::string_view replacement);

}  // namespace kerf::kit
