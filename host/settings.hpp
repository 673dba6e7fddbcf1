#pragma once

#include <map>
#include <string>
#include <vector>

namespace kerf::host {

/// What the command line and the config file ask for.
struct Settings {
    std::string path;
    std::string tools = "default";
    std::vector<std::string> plugin_folders;
    std::vector<std::string> disabled_plugins;
    size_t max_reply = 40000;
    std::string log_level = "warn";
    std::string config_file;
    /// By name: the plugins' options, and the host's that plugins may read.
    std::map<std::string, std::string, std::less<>> options;
};

}  // namespace kerf::host
