#pragma once

#include <map>
#include <mutex>

#include "mcp/client.hpp"
#include "mcp/workers.hpp"
#include "server.hpp"
#include "transport/http/limits.hpp"

namespace kerf::host::http {

class EventStreams;

/// The sessions of an HTTP server: legacy ones by their id, modern ones by their handle, and the one that all other
/// modern requests share. Safe for all threads. It outlives every use of them.
class Sessions : public SessionHandles {
public:
    struct Legacy {
        std::string id;
        std::shared_ptr<Client> client;
        std::shared_ptr<EventStreams> streams;
    };

    explicit Sessions(Server& server, std::function<Clock::time_point()> now = Clock::now);

    const std::shared_ptr<Session>& shared() const { return shared_; }

    /// Throws Error if there are too many.
    Legacy open_legacy();
    std::optional<Legacy> find_legacy(std::string_view id);
    /// Cancels its calls and closes its streams.
    void end(const Legacy& legacy);

    std::shared_ptr<Session> open() override;
    std::shared_ptr<Session> find(std::string_view handle) override;

    /// Call it about once a minute.
    void expire_idle();
    void for_each_legacy_client(const std::function<void(Client&)>& act);

private:
    struct Entry {
        std::shared_ptr<Session> session;
        std::optional<Legacy> legacy;
        Clock::time_point last_used;
    };

    std::shared_ptr<Session> new_session();
    Entry* use(std::string_view name, bool legacy);
    bool is_busy(const Entry& entry) const;
    void make_room();

    Server& server_;
    const std::function<Clock::time_point()> now_;
    Workers undertakers_{32};  // before all that holds a session
    const std::shared_ptr<Session> shared_;
    std::mutex mutex_;
    std::map<std::string, Entry, std::less<>> entries_;
};

}  // namespace kerf::host::http
