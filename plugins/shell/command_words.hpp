#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kerf::shell {

struct Word {
    std::string text;         // without its quotes
    bool expands = false;     // the shell would put something else in its place
    bool assignment = false;  // NAME=value
};

using Command = std::vector<Word>;

/// The commands of a line that is only simple commands joined by `;`, `&&`, `||` or line breaks. Nothing for one that
/// does more (pipes, redirections, here-documents, substitutions, groups, `&`), or whose quotes are not closed.
std::optional<std::vector<Command>> simple_commands(std::string_view line);

}  // namespace kerf::shell
