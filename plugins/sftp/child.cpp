#include "child.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "kerf/kit/lines.hpp"
#include "kerf/kit/utf8.hpp"

namespace kerf::sftp {
namespace {

constexpr size_t max_log_bytes = 64 << 10;

std::vector<std::string> environment_with(std::vector<std::string> variables) {
    // ssh runs a ProxyCommand through $SHELL, and would ask for a passphrase in a window.
    variables.insert(variables.end(), {"SHELL=/bin/sh", "SSH_ASKPASS_REQUIRE=never"});
    for (char** inherited = environ; *inherited != nullptr; ++inherited) {
        const std::string_view variable = *inherited;
        const std::string_view name = variable.substr(0, variable.find('=') + 1);
        const auto is_same = [&](const std::string& set) { return set.starts_with(name); };
        if (name != "KERF_TOKEN=" && std::none_of(variables.begin(), variables.end(), is_same))
            variables.emplace_back(variable);
    }
    return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::transform(texts.begin(), texts.end(), pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

pid_t spawn(std::vector<std::string> words, std::vector<std::string> variables, int socket, int log) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, log, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    pid_t id = 0;
    const int fault = posix_spawnp(&id, words.front().c_str(), &files, &attributes, pointers_to(words).data(),
                                   pointers_to(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (fault == 0) return id;
    const Error failure = system_error(fault);
    throw Error(fmt::format("{} cannot be run: {}", words.front(), failure.what()), failure.status());
}

}  // namespace

Child::Child(const Command& command)
    : log_(or_throw([] { return memfd_create("ssh.log", MFD_CLOEXEC); })), name_(command.words.front()) {
    std::array<int, 2> ends{};
    or_throw([&] { return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()); });
    socket_ = Fd(ends[0]);
    const Fd theirs(ends[1]);
    id_ = spawn(command.words, environment_with(command.variables), theirs.get(), log_.get());
}

Child::~Child() {
    kill(-id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
}

std::string Child::output(const Deadline& deadline) const {
    std::string all;
    for (std::array<char, 4096> piece{};;) {
        if (deadline.has_passed() || !deadline.wait(socket(), POLLIN)) throw deadline.missed_by(name_);
        const ssize_t count = or_throw([&] { return read(socket(), piece.data(), piece.size()); });
        if (count == 0) return all;
        all.append(piece.data(), static_cast<size_t>(count));
    }
}

std::string Child::log() const {
    std::string text(max_log_bytes, '\0');
    text.resize(static_cast<size_t>(or_throw([&] { return pread(log_.get(), text.data(), text.size(), 0); })));
    return text;
}

std::string Child::complaint() const {
    const std::string text = log();
    std::string said;
    for (std::string_view line : kit::split_lines(text)) {
        line = kit::trimmed(line);
        if (!line.empty() && !line.starts_with("debug") && !line.starts_with("OpenSSH_") && !line.starts_with("@@"))
            said.append(said.empty() ? "" : " ").append(line);
    }
    if (said.ends_with('.')) said.pop_back();
    return kit::abridged(kit::repair_utf8(said), 1000);
}

}  // namespace kerf::sftp
