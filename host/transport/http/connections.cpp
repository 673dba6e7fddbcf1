#include "transport/http/connections.hpp"

#include <fmt/core.h>

#include <vector>

namespace kerf::host::http {

template <class Eligible>
std::shared_ptr<Connection> Connections::earliest(Clock::time_point (Connection::*moment)() const,
                                                  Eligible eligible) const {
    Connection* found = nullptr;
    for (const auto& connection : open_) {
        if (eligible(*connection) && (found == nullptr || std::invoke(moment, connection) < std::invoke(moment, found)))
            found = connection.get();
    }
    return found != nullptr ? found->shared_from_this() : nullptr;
}

void Connections::add(std::unique_ptr<Socket> socket, std::string peer) {
    const auto reason = [&] { return fmt::format("The limit is {} connections. Try again later.", limit_); };
    while (open_.size() >= limit_) {
        const auto spare = earliest(&Connection::phase_began, std::mem_fn(&Connection::is_spare));
        if (!spare) break;
        spare->dismiss(reason());
    }
    const auto connection = std::make_shared<Connection>(*this, std::move(socket), std::move(peer));
    open_.insert(connection);
    if (open_.size() > limit_) return connection->refuse({Status::unavailable, reason()});
    connection->read();
}

void Connections::for_each(const std::function<void(Connection&)>& act) const {
    for (const auto& connection : std::vector(open_.begin(), open_.end())) act(*connection);
}

void Connections::unsent_grows(size_t bytes, const Connection& writer) {
    unsent_ += bytes;
    const auto is_behind = [&](const Connection& other) { return &other != &writer && other.unsent_bytes() > 0; };
    while (unsent_ > max_unsent_bytes_in_all) {
        const auto slowest = earliest(&Connection::last_written, is_behind);
        if (!slowest) break;
        slowest->close();
    }
}

void Connections::closed(const std::shared_ptr<Connection>& connection) {
    unsent_ -= connection->unsent_bytes();
    open_.erase(connection);
}

}  // namespace kerf::host::http
