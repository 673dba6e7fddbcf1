#include "process_group.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "sandbox.hpp"

namespace kerf::shell {
namespace {

std::vector<char*> terminated_list(const std::vector<std::string>& texts) {
    std::vector<char*> list;
    list.reserve(texts.size() + 1);
    for (const std::string& text : texts) list.push_back(const_cast<char*>(text.c_str()));
    list.push_back(nullptr);
    return list;
}

struct Child {
    char* const* arguments;
    char* const* environment;
    const char* folder;
    std::array<int, 3> standard;
    std::array<int, 2> tripwire;
    int write_rules;
    volatile int failure = 0;
};

/// Runs between vfork and exec, in the server's memory, so it makes nothing but system calls. posix_spawn would leave
/// a moment in which the process runs and its tripwire is not yet set.
[[noreturn, gnu::noinline, gnu::no_sanitize_address]] void become(Child& child) {
    bool fine = setsid() >= 0 && chdir(child.folder) == 0;
    for (const int end : child.tripwire) fine = fine && fcntl(end, F_SETOWN, -getpid()) == 0;
    for (int number = 0; number < 3; ++number) fine = fine && dup2(child.standard[number], number) >= 0;
    if (fine && (child.write_rules < 0 || submit_to(child.write_rules))) {
        closefrom(3);
        for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        execve(child.arguments[0], child.arguments, child.environment);
    }
    child.failure = errno;
    _exit(127);
}

[[gnu::noinline]] pid_t spawn(Child& child) {
    // No handler of ours may run in the child.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t pid = vfork();
    if (pid == 0) become(child);
    if (pid < 0) child.failure = errno;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return pid;
}

/// The groups that have a process in this session which is not a zombie.
std::set<pid_t> living_groups(pid_t wanted) {
    std::set<pid_t> groups;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", unreadable)) {
        const pid_t pid = std::atoi(entry.path().filename().c_str());
        if (pid <= 0 || getsid(pid) != wanted) continue;
        std::string line;
        std::getline(std::ifstream(entry.path() / "stat"), line, '\0');
        std::istringstream fields(line.substr(line.rfind(')') + 1));
        char state = 0;
        pid_t parent = 0;
        pid_t group = 0;
        if (fields >> state >> parent >> group && state != 'Z' && group > 1) groups.insert(group);
    }
    return groups;
}

}  // namespace

std::string Ending::text() const {
    if (!by_signal) return fmt::format("exit code {}", number);
    const char* name = sigabbrev_np(number);
    return fmt::format("exit code {} (killed by {})", 128 + number,
                       name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", number));
}

ProcessGroup::Pipe ProcessGroup::make_pipe() {
    std::array<int, 2> ends{};
    or_throw([&] { return pipe2(ends.data(), O_CLOEXEC); });
    return {Fd(ends[0]), Fd(ends[1])};
}

ProcessGroup::ProcessGroup(const Launch& launch) {
    // When one end of a pipe closes, the kernel signals the owner of the other. We hold both ends, the group owns
    // both, and the signal is SIGKILL. An owner is no number that could be given to another process meanwhile.
    const std::array tripwire{tripwire_.read_end.get(), tripwire_.write_end.get()};
    for (const int end : tripwire) {
        or_throw([&] { return fcntl(end, F_SETSIG, SIGKILL); });
        or_throw([&] { return fcntl(end, F_SETFL, O_ASYNC | O_NONBLOCK); });
    }
    const Fd nothing(or_throw([] { return open("/dev/null", O_RDONLY | O_CLOEXEC); }));
    Pipe output = make_pipe();
    Pipe errors = make_pipe();
    for (const Pipe* pipe : {&output, &errors})
        or_throw([&] { return fcntl(pipe->read_end.get(), F_SETFL, O_NONBLOCK); });

    const auto arguments = terminated_list(launch.arguments);
    const auto environment = terminated_list(launch.environment);
    Child child{arguments.data(),
                environment.data(),
                launch.folder.c_str(),
                {nothing.get(), output.write_end.get(), errors.write_end.get()},
                tripwire,
                launch.write_rules};
    leader_ = spawn(child);
    if (child.failure == 0) exited_ = Fd(static_cast<int>(syscall(SYS_pidfd_open, leader_, 0)));
    if (!exited_) {
        const int reason = child.failure != 0 ? child.failure : errno;
        if (leader_ > 0) {
            kill(leader_, SIGKILL);
            reap();
        }
        throw system_error(reason);
    }
    output_ = std::move(output.read_end);
    errors_ = std::move(errors.read_end);
}

ProcessGroup::~ProcessGroup() {
    if (ending_) return;
    signal(SIGKILL);
    reap();
}

void ProcessGroup::signal(int number) {
    // Writing to the tripwire sends its signal too.
    fcntl(tripwire_.read_end.get(), F_SETSIG, number);
    [[maybe_unused]] const ssize_t written = write(tripwire_.write_end.get(), "!", 1);
    fcntl(tripwire_.read_end.get(), F_SETSIG, SIGKILL);
    // Once the leader is reaped, its number may come to name a stranger's session.
    if (ending_) return;
    for (const pid_t group : living_groups(leader_)) {
        if (group != leader_) kill(-group, number);
    }
}

Ending ProcessGroup::reap() {
    if (!ending_) {
        int status = 0;
        while (waitpid(leader_, &status, 0) < 0 && errno == EINTR) {
        }
        ending_ = WIFSIGNALED(status) ? Ending{true, WTERMSIG(status)} : Ending{false, WEXITSTATUS(status)};
    }
    return *ending_;
}

bool ProcessGroup::may_have_members() const { return kill(-leader_, 0) == 0; }

bool ProcessGroup::has_living_members() const { return !living_groups(leader_).empty(); }

}  // namespace kerf::shell
