#pragma once

#include <optional>

#include "ssh_config.hpp"

namespace kerf::sftp {

/// All that it takes to connect to one account.
struct Route {
    Route(const Address& asked, const Options& options, const Deadline& deadline);

    /// The name as it was asked for, so that its configuration applies when it is read back, with user and port fixed.
    std::string origin() const;
    /// The same for all aliases of an account.
    std::string identity() const;

    SshConfig config;
    std::string alias;
    Address target;
    Seconds timeout;
    /// What carries the connection, unless it is direct.
    std::optional<Command> proxy;
};

}  // namespace kerf::sftp
