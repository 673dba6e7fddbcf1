#include "server.hpp"

#include "files/recovery.hpp"

namespace kerf::host {

Server::Server(Settings settings, std::vector<Library> libraries, std::unique_ptr<Backend> local)
    : settings_(std::move(settings)),
      files_(std::move(local)),
      plugins_(std::move(libraries), *this),
      first_workdir_(files_.start(settings_)) {}

const kerf_history_service* Server::history() const {
    return static_cast<const kerf_history_service*>(plugins_.service(KERF_HISTORY_SERVICE));
}

Filesystem& Server::files() {
    std::call_once(recovered_, [&] {
        if (history() == nullptr) return;
        recover(*history(), [&](const std::string& name) -> std::optional<Location> {
            const Location found =
                files_.resolve(first_workdir_, kit::quote_name(name), KERF_KEEP_SYMLINK).place.location;
            return found.real_name() == name ? std::optional(found) : std::nullopt;
        });
    });
    return files_;
}

std::shared_ptr<Session> Server::open_session(uint32_t flags) {
    auto session = std::make_shared<Session>(first_workdir_, flags, [this](uint64_t id) {
        waiting_hints_.session_ended(id);
        resources_.session_ended(id);
        plugins_.session_ended(id);
    });
    waiting_hints_.session_began(session->id());
    return session;
}

}  // namespace kerf::host
