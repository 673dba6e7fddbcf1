#pragma once

#include <memory>

#include "mcp/client.hpp"
#include "mcp/session_argument.hpp"
#include "mcp/workers.hpp"
#include "server.hpp"

namespace kerf::host {

constexpr size_t max_message_bytes = size_t{32} << 20U;

/// Who sent a message, when, and how to answer.
struct Origin {
    std::shared_ptr<Client> client;
    std::shared_ptr<Outlet> outlet;
    uint64_t arrival;
};

/// MCP in both eras, for every transport. Tool calls go to workers; all else is answered at once, so a cancellation
/// never waits behind work. Safe for all threads. Its destructor waits for the calls that are running.
class Dispatcher {
public:
    /// With `handles`, tools take a `session` argument.
    explicit Dispatcher(Server& server, SessionHandles* handles = nullptr)
        : server_(server), session_argument_(server.plugins().listed(), handles) {}

    /// Each responds through the outlet exactly once, now or later.
    void receive(std::string_view text, const Origin& origin);
    void receive(Message& message, const Origin& origin);
    void receive_batch(json::array& messages, const Origin& origin);

    /// The response to a message over max_message_bytes. `id` is from an IdScanner.
    static std::string oversized(const std::string& id);

private:
    void receive_one(json::value value, const Origin& origin);
    void handle_request(Message& request, const Origin& origin);
    json::object answer(const Message& request, Client& client) const;
    void call_tool(Message& request, const Origin& origin);
    void read_resource_later(const Message& request, const Origin& origin);

    Server& server_;
    const SessionArgument session_argument_;
    // Tools that mostly wait have their own threads, so that they never starve the others.
    Workers workers_{64};
    Workers waiting_workers_{256};
};

}  // namespace kerf::host
