#pragma once

#include "jobs.hpp"
#include "kerf/kit/tool.hpp"
#include "launcher.hpp"

namespace kerf::shell {

struct ShellTool {
    static constexpr auto name = "shell";
    static constexpr auto description =
        "Run a command line with bash on the server's machine, with no terminal or input: builds, tests, git. Use the "
        "file tools to read, search and edit. A slow command carries on as a background job, and a later reply tells "
        "of its end. Each call is a new shell.";
    static constexpr ToolKind kind{KERF_CAN_READ | KERF_CAN_EXEC, KERF_SET_DEFAULT,
                                   KERF_TOOL_DESTRUCTIVE | KERF_TOOL_WAITS};

    struct Args {
        std::string command;
        std::string cwd = ".";
    };
    static void describe(Schema<Args>& schema) {
        schema.required("command", &Args::command, "The command line")
            .optional("cwd", &Args::cwd, "Folder to run it in; default the working directory");
    }

    void call(Call& call, const Args& args) const;

    const Launcher* launcher;
    Jobs* jobs;
    std::chrono::duration<double> wait;
    std::string_view misuse;  // the option's value
};

}  // namespace kerf::shell
