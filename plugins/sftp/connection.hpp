#pragma once

#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "protocol.hpp"
#include "route.hpp"

namespace kerf::sftp {

class Channel;
class Connection;

/// The connection broke, so a request may or may not have been carried out. A new one may well work.
struct Dropped : Error {
    using Error::Error;
};

/// The answer to come. It may be dropped unread, and must not outlive its connection.
class Pending {
public:
    Pending(const Connection& connection, std::future<std::string> packet)
        : connection_(&connection), packet_(std::move(packet)) {}

    /// Waits, once. Throws Dropped, or Error with KERF_UNREACHABLE after the time-out.
    Reply get();

private:
    const Connection* connection_;
    std::future<std::string> packet_;  // empty if the connection ended
};

/// One SFTP session, with any number of requests in flight. libssh2's own SFTP calls allow one of a kind, and have no
/// way to send an extension. Safe for all threads: one thread of its own does all the talking.
class Connection {
public:
    Connection(const Route& route, const Deadline& deadline);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    /// The server carries out requests on one file in the order of sending.
    template <class... Values>
    Pending send(Type type, const Values&... values) {
        const std::lock_guard lock(mutex_);
        const size_t start = begin_request(type);
        (encode(outbox_, values), ...);
        return end_request(start);
    }

    bool is_alive() const;
    [[noreturn]] void throw_failure() const;

    bool offers(std::string_view extension) const { return extensions_.contains(extension); }
    /// The most that one request reads or writes.
    uint32_t piece_bytes() const { return piece_bytes_; }
    const std::string& home() const { return home_; }

private:
    size_t begin_request(Type type);
    Pending end_request(size_t start);

    void greet(const Deadline& deadline);
    void serve() noexcept;
    /// Sends and receives what it can without waiting.
    void exchange();
    void deliver(std::string_view packet);
    void wait();

    const std::string name_;
    const Seconds timeout_;
    const Seconds keepalive_;
    const Fd wake_;
    std::set<std::string, std::less<>> extensions_;
    uint32_t piece_bytes_ = 32 << 10;  // which every server takes
    std::string home_;

    // For the thread that talks.
    std::unique_ptr<Channel> channel_;
    std::string sending_;
    size_t sent_ = 0;
    std::vector<char> inbox_;
    size_t received_ = 0;

    mutable std::mutex mutex_;
    std::string outbox_;
    uint32_t last_id_ = 0;
    std::map<uint32_t, std::promise<std::string>> waiting_;
    Deadline silence_;  // the time-out while something is waiting, else the next keepalive
    std::string failure_;
    bool timed_out_ = false;
    bool closing_ = false;

    std::thread thread_;
};

}  // namespace kerf::sftp
