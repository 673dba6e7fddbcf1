// Finds the ignore rules that git keeps outside the work tree. A file that cannot be reached has no rules.
#pragma once

#include <string>

#include "kerf/cpp/files.hpp"

namespace kerf::kit {

/// The text of `folder`'s entry `name`.
std::string read_rule_file(const Path& folder, std::string_view name);

/// The text of the user's global ignore file, on the machine that holds `start`.
std::string global_git_rules(const Files& files, const Path& start);

/// The rules of the repository at `top`: its own core.excludesFile or else `global`, then info/exclude.
std::string repository_git_rules(const Files& files, const Path& top, const std::string& global);

}  // namespace kerf::kit
