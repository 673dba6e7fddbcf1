#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "session/request.hpp"

namespace kerf::host {

/// The way back for one message. A transport implements it. Safe for all threads.
class Outlet {
public:
    virtual ~Outlet() = default;
    /// A notification that belongs to the request.
    virtual void notify(std::string message) = 0;
    /// The last thing sent. It is empty where there is no response: for a notification, or a cancelled request.
    virtual void respond(std::string message) = 0;
};

/// One peer, and its calls that are not yet answered. Safe for all threads.
class Client {
public:
    explicit Client(std::shared_ptr<Session> session) : session_(std::move(session)) {}

    const std::shared_ptr<Session>& session() const { return session_; }

    /// The revision that `initialize` agreed on. It must be one of the constants.
    std::string_view version() const;
    void set_version(std::string_view version);

    /// `id` is the request's id as JSON.
    void call_started(const std::string& id, Request& request);
    void call_ended(const std::string& id, const Request& request);
    void cancel(const std::string& id);
    void cancel_all();

    /// False if the time runs out first.
    bool wait_for_fewer_calls_than(size_t count, std::chrono::milliseconds patience);

private:
    std::shared_ptr<Session> session_;
    mutable std::mutex mutex_;
    std::condition_variable call_ended_;
    std::string_view version_ = "2025-11-25";
    std::multimap<std::string, Request*> calls_;
};

}  // namespace kerf::host
