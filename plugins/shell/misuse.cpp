#include "misuse.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "equivalent_call.hpp"
#include "kerf/kit/names.hpp"

namespace kerf::shell {
namespace {

using ListsTool = std::function<bool(std::string_view)>;

const std::string_view* how_view_does_it(std::string_view program) {
    static constexpr std::string_view reading = "`path`, with `start` and `end` for a range";
    static constexpr std::string_view searching = "`path` and `content`, with `regex: true` for a pattern";
    static constexpr std::string_view listing = "a folder as `path`, with `pattern` and `max_depth` to narrow it";
    const auto is = [&](std::initializer_list<std::string_view> names) {
        return std::find(names.begin(), names.end(), program) != names.end();
    };
    if (is({"cat", "head", "tail", "less", "more", "sed"})) return &reading;
    if (is({"grep", "egrep", "fgrep", "rg", "awk"})) return &searching;
    return is({"find", "ls"}) ? &listing : nullptr;
}

bool find_acts(const Command& command) {
    return std::any_of(command.begin(), command.end(), [](const Word& word) {
        const std::string& text = word.text;
        return text.starts_with("-exec") || text.starts_with("-ok") || text.starts_with("-fprint") || text == "-delete";
    });
}

bool edits_in_place(const Command& command) {
    return std::any_of(command.begin(), command.end(), [](const Word& word) {
        const std::string& text = word.text;
        const size_t after_flags = text.find_first_not_of("Ernsz", 1);
        return text.starts_with("--in-place") ||
               (text.starts_with('-') && after_flags != std::string::npos && text[after_flags] == 'i');
    });
}

std::string advise(const std::string& program, const Command& arguments, const std::optional<std::string>& folder,
                   const ListsTool& lists_tool) {
    const bool edits = program == "sed" && edits_in_place(arguments);
    const auto call = folder ? equivalent_call(program, arguments, *folder) : std::nullopt;
    if (call && lists_tool(call->tool))
        return fmt::format("In place of {}, call `{}` with {}", program, call->tool, call->arguments);
    std::string editors;
    for (const std::string_view tool : {"text_editor", "batch_edit", "replace", "edit"}) {
        if (edits && lists_tool(tool)) editors += fmt::format("{}`{}`", editors.empty() ? "" : " or ", tool);
    }
    if (!editors.empty())
        return fmt::format("In place of sed, find the lines with `view`, and change them with {}.", editors);
    return fmt::format("In place of {}, call `view`: give it {}.", program, *how_view_does_it(program));
}

}  // namespace

std::optional<std::string> advice_on_misuse(std::string_view line, std::string folder, const ListsTool& lists_tool) {
    auto commands = simple_commands(line);
    if (!commands) return std::nullopt;
    std::optional<std::string> known_folder = std::move(folder);
    std::optional<std::string> advice;
    for (Command& command : *commands) {
        const auto name =
            std::find_if(command.begin(), command.end(), [](const Word& word) { return !word.assignment; });
        if (name == command.end()) continue;
        const std::string program(kit::last_name(name->text));
        // A script of the project's own may share a name with one of these.
        const bool is_own = name->text.find('/') != std::string::npos && !name->text.starts_with('/');
        const Command arguments(name + 1, command.end());
        if (program == "cd") {
            const bool plain =
                known_folder && arguments.size() == 1 && !arguments[0].expands && arguments[0].text != "-";
            known_folder = plain ? std::optional(seen_from(*known_folder, arguments[0].text)) : std::nullopt;
        } else if (is_own || how_view_does_it(program) == nullptr || (program == "find" && find_acts(arguments))) {
            return std::nullopt;
        } else if (!advice) {
            advice = advise(program, arguments, known_folder, lists_tool);
        }
    }
    return advice;
}

}  // namespace kerf::shell
