// What can be said of a PCRE2 pattern without running it. Whatever is not understood yields no facts.
#pragma once

#include <string_view>

#include "kerf/kit/pattern.hpp"

namespace kerf::kit {

struct RegexFacts {
    Needs needs;
    /// No match holds or looks at a line end, so a whole buffer has the same matches as its lines.
    bool stays_in_line = false;
};

/// `regex` must compile.
RegexFacts study_regex(std::string_view regex);

/// The choice that should rule out the most text, or null if there is none.
const AnyOf* most_selective(const std::vector<AnyOf>& choices);

}  // namespace kerf::kit
