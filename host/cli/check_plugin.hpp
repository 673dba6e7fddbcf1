#pragma once

#include <string>
#include <vector>

namespace kerf::host {

/// The reasons why this library is unfit to be a plugin. It is loaded, started and stopped in a child process, beside
/// the plugins that `arguments` would load. Call it before any thread is started.
std::vector<std::string> faults_of_plugin(const std::string& file, const std::vector<std::string>& arguments);

}  // namespace kerf::host
