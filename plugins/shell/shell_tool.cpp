#include "shell_tool.hpp"

#include <fmt/core.h>

#include "kerf/kit/names.hpp"
#include "misuse.hpp"
#include "waiting.hpp"

namespace kerf::shell {
namespace {

std::string local_folder(const Call& call, const std::string& cwd) {
    const auto refuse = [](std::string_view name, std::string_view fault) {
        throw Error(
            fmt::format("Not run: {} {}. Pass `cwd` with a folder on this machine.", kit::quote_name(name), fault));
    };
    const Path folder = call.files().resolve(cwd, cwd == "." || cwd.empty() ? 0 : KERF_MUST_EXIST);
    if (!folder.machine().empty()) refuse(folder.full(), "is not a local folder");
    if (folder.kind() == KERF_ABSENT) refuse(folder.full(), "no longer exists");
    if (folder.kind() != KERF_FOLDER) refuse(folder.shown(), "is not a folder");
    return std::string(folder.real());
}

void reply_with_job(const Call& call, Job& job) {
    call.reply(fmt::format(
        "Still running, as PID {} and job {}. Do not start it again: a later reply tells of its end.{}\n{}", job.pid(),
        job.uri(), can_follow_up(call) ? " Use `job` to wait for it or kill it." : "", news_of(call, job).text));
    call.reply_link(job.uri(), summary_of(job));
}

}  // namespace

void ShellTool::call(Call& call, const Args& args) const {
    const Launch launch = launcher->launch(args.command, local_folder(call, args.cwd));
    if (misuse != "off" && call.lists_tool("view")) {
        const auto advice =
            advice_on_misuse(args.command, args.cwd, [&](std::string_view tool) { return call.lists_tool(tool); });
        if (advice && misuse == "reject") throw Error("Not run. " + *advice);
        if (advice) call.hint(*advice);
    }

    const std::shared_ptr<Job> job = jobs->start(call, launch);
    const bool has_future = !call.session_is(KERF_SESSION_ONE_CALL);
    wait_for_ending(call, *job, has_future ? wait : decltype(wait)::max());
    if (call.cancelled()) {
        jobs->forget(job);
        throw Error("The call was cancelled, and the command killed.", KERF_CANCELLED);
    }
    if (!job->ending() && jobs->hand_off(*job, can_follow_up(call))) return reply_with_job(call, *job);

    const Excerpt output = news_of(call, *job);
    const bool left_processes = !job->is_gone();
    if (output.whole && !left_processes) {
        jobs->forget(job);
    } else {
        jobs->publish_ended(*job);
    }
    if (left_processes && can_follow_up(call)) {
        call.hint(
            fmt::format("What it left in the background lives until the session ends or `job` kills {}. Its later "
                        "output is dropped.",
                        job->uri()));
    }
    const Ending ending = job->ending().value();
    if (ending.failed()) throw Error(fmt::format("Command failed with {}\n{}", ending.text(), output.text));
    call.reply(output.text);
}

}  // namespace kerf::shell
