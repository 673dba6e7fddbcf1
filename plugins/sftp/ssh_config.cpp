#include "ssh_config.hpp"

#include <pwd.h>

#include <array>
#include <filesystem>

#include "kerf/kit/lines.hpp"

namespace kerf::sftp {
namespace {

std::string variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value != nullptr ? value : "";
}

std::string of_local_user(char* passwd::*field) {
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> room{};
    getpwuid_r(geteuid(), &entry, room.data(), room.size(), &found);
    return found != nullptr ? entry.*field : "";
}

std::string home() { return variable("HOME").starts_with('/') ? variable("HOME") : of_local_user(&passwd::pw_dir); }

std::string local_host() {
    std::array<char, HOST_NAME_MAX + 1> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

std::string with_variables(std::string text) {
    for (size_t at = 0; (at = text.find("${", at)) != std::string::npos && text.find('}', at) != std::string::npos;) {
        const size_t length = text.find('}', at) + 1 - at;
        const std::string value = variable(text.substr(at + 2, length - 3));
        text.replace(at, length, value);
        at += value.size();
    }
    return text;
}

}  // namespace

std::string local_path(std::string_view text) {
    return text.starts_with("~/") ? home().append(text.substr(1)) : std::filesystem::absolute(text).string();
}

SshConfig::SshConfig(Address address, const Options& options, const Deadline& deadline) : address_(std::move(address)) {
    try {
        ask_client(options, deadline);
    } catch (const Error& failure) {
        if (failure.status() != KERF_NOT_FOUND) throw;
        take_defaults();
    }
    if (!options.key.empty()) key_files_.push_back(options.key);
    for (auto [entry, end] = values_.equal_range("identityfile"); entry != end; ++entry) {
        const std::string file = as_path(entry->second);
        if (entry->second != "none" && std::count(key_files_.begin(), key_files_.end(), file) == 0)
            key_files_.push_back(file);
    }
    for (const std::string& file : key_files_) options.on_file_used(file);
    for (const char* keyword : {"userknownhostsfile", "globalknownhostsfile", "revokedhostkeys"}) {
        for (const std::string& file : files(keyword)) options.on_file_used(file);
    }
}

std::vector<std::string> SshConfig::ssh_words(const Address& address, const Options& options) {
    std::vector<std::string> words{"ssh", "-T", "-oBatchMode=yes"};
    if (!options.config.empty()) words.insert(words.end(), {"-F", options.config});
    if (!address.user.empty()) words.insert(words.end(), {"-l", address.user});
    if (!address.port.empty()) words.insert(words.end(), {"-p", address.port});
    return words;
}

void SshConfig::ask_client(const Options& options, const Deadline& deadline) {
    Command command{ssh_words(address_, options)};
    command.words.insert(command.words.end(), {"-G", "-v", "--", address_.host});
    const Child ssh(command);
    const std::string output = ssh.output(deadline);
    for (std::string_view line : kit::split_lines(output)) {
        line = kit::trimmed(line);
        if (const size_t blank = line.find(' '); blank != std::string_view::npos)
            values_.emplace(line.substr(0, blank), line.substr(blank + 1));
    }
    if (!values_.contains("hostname")) throw unreachable("ssh refuses its configuration: " + ssh.complaint());

    // Only the log names the files that Include has brought in.
    constexpr std::string_view reading = "debug1: Reading configuration data ";
    const std::string log = ssh.log();
    for (const std::string_view line : kit::split_lines(log)) {
        if (line.starts_with(reading)) options.on_file_used(local_path(kit::trimmed(line.substr(reading.size()))));
    }
}

void SshConfig::take_defaults() {
    has_client_ = false;
    values_ = {{"hostname", address_.host},
               {"user", address_.user.empty() ? of_local_user(&passwd::pw_name) : address_.user},
               {"port", address_.port.empty() ? "22" : address_.port},
               {"identityfile", "~/.ssh/id_rsa"},
               {"identityfile", "~/.ssh/id_ecdsa"},
               {"identityfile", "~/.ssh/id_ed25519"},
               {"userknownhostsfile", "~/.ssh/known_hosts"},
               {"globalknownhostsfile", "/etc/ssh/ssh_known_hosts"}};
}

std::string SshConfig::operator[](const std::string& keyword) const {
    const auto found = values_.find(keyword);
    return found == values_.end() || found->second == "none" ? "" : found->second;
}

std::vector<std::string> SshConfig::files(const std::string& keyword) const {
    // Blanks stand between the paths, and unquoted within them.
    const std::string list = (*this)[keyword];
    std::vector<std::string> paths;
    for (size_t start = 0, end = 0; start < list.size(); start = end + 1) {
        end = std::min({list.find(" /", start), list.find(" ~/", start), list.size()});
        paths.push_back(as_path(list.substr(start, end - start)));
    }
    return paths;
}

std::string SshConfig::agent() const {
    const std::string chosen = (*this)["identityagent"];
    if (!values_.contains("identityagent") || chosen == "SSH_AUTH_SOCK") return variable("SSH_AUTH_SOCK");
    if (chosen.starts_with('$') && !chosen.starts_with("${")) return variable(chosen.substr(1));
    return chosen.empty() ? "" : as_path(chosen);
}

std::string SshConfig::with_tokens(std::string_view text) const {
    const std::string alias = (*this)["hostkeyalias"];
    const std::string local = local_host();
    const std::map<char, std::string> tokens{{'%', "%"},
                                             {'d', home()},
                                             {'h', (*this)["hostname"]},
                                             {'i', std::to_string(getuid())},
                                             {'k', alias.empty() ? address_.host : alias},
                                             {'L', local.substr(0, local.find('.'))},
                                             {'l', local},
                                             {'n', address_.host},
                                             {'p', (*this)["port"]},
                                             {'r', (*this)["user"]},
                                             {'u', of_local_user(&passwd::pw_name)}};
    std::string filled;
    for (size_t at = 0; at < text.size(); ++at) {
        const bool is_token = text[at] == '%' && at + 1 < text.size() && tokens.contains(text[at + 1]);
        filled += is_token ? tokens.at(text[++at]) : std::string(1, text[at]);
    }
    return filled;
}

std::string SshConfig::as_path(std::string_view text) const { return local_path(with_variables(with_tokens(text))); }

}  // namespace kerf::sftp
