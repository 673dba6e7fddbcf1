#pragma once

#include <functional>
#include <optional>
#include <string>

namespace kerf::shell {

/// What to call instead, if the command line does nothing that the file tools do not do better. `folder` is where it
/// would run.
std::optional<std::string> advice_on_misuse(std::string_view line, std::string folder,
                                            const std::function<bool(std::string_view)>& lists_tool);

}  // namespace kerf::shell
