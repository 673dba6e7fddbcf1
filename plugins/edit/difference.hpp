#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kerf::editing {

struct Difference {
    std::string why;
    bool only_blanks;
};

/// Why a line that was sent is not the file's. The first and last lines of a text may be just part of a line.
std::optional<Difference> difference(std::string_view sent, std::string_view found, bool is_first, bool is_last);

}  // namespace kerf::editing
