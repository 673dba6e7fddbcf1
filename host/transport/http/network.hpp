#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "kerf/cpp/descriptor.hpp"
#include "transport/http/address.hpp"
#include "transport/http/socket.hpp"

namespace kerf::host::http {

/// Listening sockets and the event loop. This keeps Asio's headers to one file.
class Network {
public:
    struct Events {
        std::function<void(std::unique_ptr<Socket>, std::string peer)> accepted;
        std::function<void()> each_second;
    };

    /// Listens on each address of the host. Throws Error.
    explicit Network(const Authority& authority);
    ~Network();

    uint16_t port() const;
    bool is_loopback_only() const;

    /// Makes this the network's thread until `stop` is readable, and then stops listening.
    void run_until(const Fd& stop, Events events);
    /// These run on until no socket is in use and no Courier is left.
    void finish_within(std::chrono::seconds patience);
    void finish();

private:
    class Loop;
    std::unique_ptr<Loop> loop_;
};

}  // namespace kerf::host::http
