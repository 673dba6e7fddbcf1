#pragma once

#include "command_words.hpp"

namespace kerf::shell {

struct ToolCall {
    std::string tool;
    std::string arguments;  // JSON
};

/// The call that does what this program would in `folder`, for the common forms. An option that is not understood
/// gives nothing, never a call that means something else.
std::optional<ToolCall> equivalent_call(std::string_view program, const Command& arguments, const std::string& folder);

/// How a tool has to be given a path that a command in `folder` was given.
std::string seen_from(std::string_view folder, std::string_view path);

}  // namespace kerf::shell
