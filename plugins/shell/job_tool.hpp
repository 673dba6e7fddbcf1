#pragma once

#include "jobs.hpp"
#include "kerf/kit/tool.hpp"

namespace kerf::shell {

struct JobTool {
    static constexpr auto name = "job";
    static constexpr auto description =
        "Follow background commands. wait returns at exit or time-out, with the status and new output; read pages the "
        "whole output; kill ends all of its processes.";
    static constexpr ToolKind kind{KERF_CAN_EXEC, KERF_SET_DEFAULT, KERF_TOOL_WAITS};

    enum class Action { list, wait, read, kill };
    struct Args {
        Action action = Action::list;
        std::string id;
        uint64_t timeout = 30;
        uint64_t offset = 0;
    };
    static void describe(Schema<Args>& schema) {
        schema.choice("action", &Args::action, {"list", "wait", "read", "kill"}, "What to do", true)
            .optional("id", &Args::id, "The job's id or URI")
            .optional("timeout", &Args::timeout, "wait: seconds; default 30, at most 50")
            .optional("offset", &Args::offset, "read: first line, from 0");
    }

    void call(Call& call, const Args& args) const;

    Jobs* jobs;
};

}  // namespace kerf::shell
