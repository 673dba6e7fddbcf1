#pragma once

#include "process_group.hpp"

namespace kerf::shell {

/// Which shell runs a command, and in what environment.
class Launcher {
public:
    Launcher();

    /// Throws Error if the command cannot be passed to a program.
    Launch launch(const std::string& command, const std::string& folder) const;

private:
    std::string shell_;
    std::vector<std::string> environment_;
};

}  // namespace kerf::shell
