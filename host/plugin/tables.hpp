// The host's side of the C ABI.
#pragma once

#include <mutex>
#include <optional>

#include "kerf/plugin.h"
#include "plugin/registry.hpp"

/// The handle behind a plugin's path.
struct kerf_path {
    kerf_path(kerf::host::Request& owner, kerf::host::Place resolved, std::optional<kerf_stat> found = {})
        : request(owner), place(std::move(resolved)), real(place.location.real_name()), stat(found) {}

    kerf::host::Request& request;
    const kerf::host::Place place;
    const std::string real;

    mutable std::mutex mutex;
    mutable std::optional<kerf_stat> stat;
    mutable std::unique_ptr<kerf::host::Folder> folder;  // once it is listed, or an entry is opened
};

namespace kerf::host {

kerf_host host_table();
const kerf_call_service& call_table();
const kerf_session_service& session_table();
const kerf_resources_service& resources_table();
const kerf_read_service& read_table();
const kerf_write_service& write_table();

/// The host's or another plugin's service, or null if there is none or it is withheld from this plugin.
const void* service_for(const Plugin& plugin, std::string_view name);

}  // namespace kerf::host
