#include <csignal>

#include "job_tool.hpp"
#include "shell_tool.hpp"

namespace {

using namespace kerf::shell;

void start(kerf::Host& host) {
    // If the server's parent left it ignored, the kernel would discard every exit status.
    std::signal(SIGCHLD, SIG_DFL);
    auto& folder = host.keep<PrivateFolder>();
    const auto& launcher = host.keep<Launcher>();
    auto& jobs = host.keep<Jobs>(host, folder);
    const std::chrono::duration<double> wait(std::stod(std::string(host.option("shell-wait"))));
    kerf::add_tool(host, ShellTool{&launcher, &jobs, wait, host.option("shell-misuse")});
    kerf::add_tool(host, JobTool{&jobs});
}

}  // namespace

KERF_PLUGIN(start, .capabilities = KERF_CAN_READ | KERF_CAN_EXEC,
            .options = {
                {"shell-wait", "SECS", "10", "How long a command runs before it carries on as a job"},
                {"shell-misuse", "reject|hint|off", "reject", "What to do with a bare cat, grep, ls or the like"}})
