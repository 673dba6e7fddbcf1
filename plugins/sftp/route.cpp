#include "route.hpp"

namespace kerf::sftp {
namespace {

constexpr size_t max_hops = 32;

struct Hop {
    Address address;
    SshConfig config;
};

std::string for_shell(const std::vector<std::string>& words) {
    std::string line = "exec";
    for (const std::string& word : words) {
        line += " '";
        for (const char byte : word) line += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
        line += '\'';
    }
    return line;
}

/// The last hop comes first. As in OpenSSH, only the first of a list may have a ProxyJump of its own.
std::vector<Hop> hops_in(std::string list, const Options& options, const Deadline& deadline) {
    std::vector<Hop> hops;
    while (!list.empty()) {
        if (hops.size() == max_hops)
            throw unreachable("its ProxyJump leads in a circle. Give the first hop \"ProxyJump none\"");
        const size_t comma = list.rfind(',');
        std::string_view last = std::string_view(list).substr(comma + 1);
        if (last.starts_with("ssh://")) last.remove_prefix(6);
        const Address address = Address::parse(last);
        hops.push_back({address, SshConfig(address, options, deadline)});
        list = comma == std::string::npos ? hops.back().config["proxyjump"] : list.substr(0, comma);
    }
    return hops;
}

std::vector<std::string> words_for(const Hop& hop, const SshConfig& next, const Options& options) {
    std::vector<std::string> words = SshConfig::ssh_words(hop.address, options);
    words.push_back(
        fmt::format("-oStrictHostKeyChecking={}", hop.config.is_on("stricthostkeychecking") ? "yes" : "accept-new"));
    words.insert(words.end(), {"-oControlMaster=no", "-W", fmt::format("[{}]:{}", next["hostname"], next["port"])});
    for (const std::string& file : hop.config.key_files()) {
        if (access(file.c_str(), R_OK) == 0) words.insert(words.end(), {"-i", file});
    }
    return words;
}

/// One `ssh -W` for each hop. `ssh -J` would not hand our options on to the earlier ones, which might then prompt.
Command jump_command(const SshConfig& config, const Options& options, const Deadline& deadline) {
    const std::vector<Hop> hops = hops_in(config.with_tokens(config["proxyjump"]), options, deadline);
    Command command;
    for (size_t index = 0; index < hops.size(); ++index) {
        auto words = words_for(hops[index], index == 0 ? config : hops[index - 1].config, options);
        // Passed in variables, commands need no quoting within quoting.
        if (index + 1 < hops.size())
            words.push_back(fmt::format("-oProxyCommand=/bin/sh -c \"$KERF_HOP_{}\"", index + 1));
        words.insert(words.end(), {"--", hops[index].address.host});
        if (index == 0) {
            command.words = std::move(words);
        } else {
            command.variables.push_back(fmt::format("KERF_HOP_{}={}", index, for_shell(words)));
        }
    }
    return command;
}

}  // namespace

Route::Route(const Address& asked, const Options& options, const Deadline& deadline)
    : config(asked, options, deadline),
      alias(asked.host),
      target{config["user"], config["hostname"], config["port"]},
      timeout(options.timeout) {
    if (!config["proxyjump"].empty()) {
        proxy = jump_command(config, options, deadline);
    } else if (!config["proxycommand"].empty()) {
        proxy = Command{{"/bin/sh", "-c", "exec " + config.with_tokens(config["proxycommand"])}};
    }
}

std::string Route::origin() const {
    return "ssh://" + Address{Address::is_user(target.user) ? target.user : "", alias, target.port}.text();
}

std::string Route::identity() const {
    // Behind another proxy, the same address is another machine.
    return fmt::format("ssh://{} {}", target.text(), config.with_tokens(config["proxyjump"] + config["proxycommand"]));
}

}  // namespace kerf::sftp
