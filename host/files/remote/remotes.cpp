#include "files/remote/remotes.hpp"

#include <fmt/core.h>

#include "files/path_text.hpp"
#include "files/recovery.hpp"
#include "files/remote/remote_backend.hpp"

namespace kerf::host {

Remotes::Remotes() = default;
Remotes::~Remotes() = default;

RemoteBackend* Remotes::find(const PathText& url) const {
    const std::lock_guard lock(mutex_);
    const auto found = names_.find({provider_(url.scheme), url.authority});
    return found != names_.end() ? found->second : nullptr;
}

RemoteBackend& Remotes::reach(const PathText& url) {
    if (RemoteBackend* known = find(url)) return *known;
    const kerf_backend* theirs = provider_(url.scheme);
    const kerf_backend table = theirs != nullptr ? adopt(theirs) : kerf_backend{};
    if (table.reach == nullptr)
        throw Error(fmt::format("no plugin for {}:// paths is installed", url.scheme), KERF_UNSUPPORTED);

    const std::string label = url.scheme + "://" + url.authority;
    const kerf_machine* machine = nullptr;
    outages_.attempt(label, [&] { checked(table.reach, table.self, borrow(url.authority), &machine); });

    const std::lock_guard lock(mutex_);
    auto& backend = machines_[machine];
    if (!backend) backend = std::make_unique<RemoteBackend>(table, adopt(machine), label, outages_);
    for (const std::string& authority : {url.authority, PathText::parse(backend->origin()).authority})
        names_.try_emplace({theirs, authority}, backend.get());
    return *backend;
}

Location Remotes::locate(const PathText& url) {
    RemoteBackend& backend = reach(url);
    const auto in_home = url.path.empty() ? "" : kit::path_below("/~", url.path);
    return {&backend, in_home ? kit::join_path(backend.home(), *in_home) : url.path};
}

void Remotes::settle(Backend& backend) const {
    auto* remote = dynamic_cast<RemoteBackend*>(&backend);
    if (remote != nullptr && recovery_ && !is_recovering()) remote->settle([&] { recovery_(backend.origin()); });
}

}  // namespace kerf::host
