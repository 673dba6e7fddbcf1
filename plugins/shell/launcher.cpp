#include "launcher.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "kerf/kit/lines.hpp"
#include "sandbox.hpp"

namespace kerf::shell {
namespace {

constexpr size_t max_command_bytes = (128 << 10) - 1;  // Linux's limit for one argument

// Whatever would wait for a person, or draw for one.
constexpr auto unattended = std::to_array<std::string_view>(
    {"PAGER=cat", "GIT_PAGER=cat", "GH_PAGER=cat", "MANPAGER=cat", "SYSTEMD_PAGER=cat", "AWS_PAGER=", "EDITOR=true",
     "VISUAL=true", "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true", "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never",
     "SSH_ASKPASS_REQUIRE=never", "DEBIAN_FRONTEND=noninteractive", "PIP_NO_INPUT=1", "PYTHONUNBUFFERED=1",
     "NO_COLOR=1", "TERM=dumb"});

std::string_view name_of(std::string_view variable) { return variable.substr(0, variable.find('=')); }

bool is_inherited(std::string_view variable) {
    const std::string_view name = name_of(variable);
    const auto sets_it = [&](std::string_view ours) { return name_of(ours) == name; };
    return name != "KERF_TOKEN" && name != "PWD" && std::none_of(unattended.begin(), unattended.end(), sets_it);
}

std::string find_shell() {
    const char* path = std::getenv("PATH");
    std::istringstream folders(path != nullptr ? path : "/usr/bin:/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (folder.starts_with('/') && access((folder + "/bash").c_str(), X_OK) == 0) return folder + "/bash";
    }
    return "/bin/sh";
}

}  // namespace

Launcher::Launcher() : shell_(find_shell()), environment_(unattended.begin(), unattended.end()) {
    for (char** variable = environ; *variable != nullptr; ++variable) {
        if (is_inherited(*variable)) environment_.emplace_back(*variable);
    }
}

void Launcher::confine(const Host& host, const kerf_policy& policy) {
    const std::string temporary = temporary_.path() / "tmp";
    std::filesystem::create_directory(temporary);
    write_rules_ = write_rules(host, policy, temporary);
    std::erase_if(environment_, [](const std::string& variable) { return name_of(variable) == "TMPDIR"; });
    environment_.push_back("TMPDIR=" + temporary);
}

Launch Launcher::launch(const std::string& command, const std::string& folder) const {
    if (kit::trimmed(command).empty()) throw Error("`command` is empty. Send a command line to run.");
    if (command.find('\0') != std::string::npos)
        throw Error("`command` holds a NUL, which no command line can. Have printf '\\0' produce it.");
    if (command.size() > max_command_bytes)
        throw Error("`command` is over the limit of 128 KiB. Put it in a script file, and run that.");
    Launch launch{{shell_, "-c", "--", command}, environment_, folder, write_rules_.get()};
    launch.environment.push_back("PWD=" + folder);
    return launch;
}

}  // namespace kerf::shell
