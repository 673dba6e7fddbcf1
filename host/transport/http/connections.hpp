#pragma once

#include <set>

#include "transport/http/connection.hpp"

namespace kerf::host::http {

class Endpoint;

/// All open connections, and the limits that they share. At a limit, those that do least give way.
/// For the network's thread only.
class Connections {
public:
    Connections(Endpoint& endpoint, size_t limit) : endpoint_(endpoint), limit_(limit) {}

    void add(std::unique_ptr<Socket> socket, std::string peer);
    /// `act` may close any of them.
    void for_each(const std::function<void(Connection&)>& act) const;

    /// The rest is for the connections.
    Endpoint& endpoint() const { return endpoint_; }
    void unsent_grows(size_t bytes, const Connection& writer);
    void unsent_shrinks(size_t bytes) { unsent_ -= bytes; }
    void closed(const std::shared_ptr<Connection>& connection);

private:
    /// Null if none is `eligible`.
    template <class Eligible>
    std::shared_ptr<Connection> earliest(Clock::time_point (Connection::*moment)() const, Eligible eligible) const;

    Endpoint& endpoint_;
    const size_t limit_;
    size_t unsent_ = 0;
    std::set<std::shared_ptr<Connection>> open_;
};

}  // namespace kerf::host::http
