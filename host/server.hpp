#pragma once

#include <memory>
#include <mutex>

#include "files/filesystem.hpp"
#include "kerf/abi/history.h"
#include "plugin/registry.hpp"
#include "settings.hpp"

namespace kerf::host {

/// Everything that sessions share: the settings, the files and the started plugins. It outlives its sessions.
class Server {
public:
    /// Throws Error if the settings name a folder or tool that is not there.
    Server(Settings settings, std::vector<Library> libraries, std::unique_ptr<Backend> local);

    const Settings& settings() const { return settings_; }
    const Registry& plugins() const { return plugins_; }
    const Place& first_workdir() const { return first_workdir_; }
    const kerf_history_service* history() const;

    /// The first use rolls back what dead processes left unfinished.
    Filesystem& files();

    std::shared_ptr<Session> open_session(uint32_t flags = 0);

private:
    Settings settings_;
    Filesystem files_;
    Registry plugins_;
    Place first_workdir_;
    std::once_flag recovered_;
};

}  // namespace kerf::host
