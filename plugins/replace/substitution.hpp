#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kerf/kit/pattern.hpp"
#include "kerf/kit/revision.hpp"

namespace kerf::replacing {

/// What to find and what to put in its place.
class Substitution {
public:
    /// Throws Error for a bad regex, or a group that it does not have.
    Substitution(std::string old_text, std::string_view new_text, bool regex, bool word);

    /// Finds a line in every file that has an occurrence.
    const kit::Pattern& pattern() const { return pattern_; }

    /// One splice for each occurrence.
    std::vector<kit::Splice> splices(const kit::Lines& lines, kit::Matcher& matcher) const;

private:
    /// Literal text, then perhaps a group.
    struct Part {
        std::string text;
        std::optional<size_t> group = {};
    };

    void parse_template(std::string_view text);
    std::vector<kit::Splice> across_lines(const kit::Lines& lines) const;

    std::string old_text_;
    bool word_;
    bool spans_lines_;
    kit::Pattern pattern_;
    std::vector<Part> parts_{1};
};

}  // namespace kerf::replacing
