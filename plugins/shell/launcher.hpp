#pragma once

#include "kerf/plugin.hpp"
#include "private_folder.hpp"
#include "process_group.hpp"

namespace kerf::shell {

/// Which shell runs a command, and in what environment.
class Launcher {
public:
    Launcher();

    /// Keeps all later commands from writing where the policy would not let a tool. Throws Error if that cannot be
    /// done.
    void confine(const Host& host, const kerf_policy& policy);

    /// Throws Error if the command cannot be passed to a program.
    Launch launch(const std::string& command, const std::string& folder) const;

private:
    std::string shell_;
    std::vector<std::string> environment_;
    PrivateFolder temporary_;
    Fd write_rules_;
};

}  // namespace kerf::shell
