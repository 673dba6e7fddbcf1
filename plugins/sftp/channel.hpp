#pragma once

#include <libssh2.h>

#include <memory>
#include <span>

#include "route.hpp"

namespace kerf::sftp {

/// The byte stream to a server's SFTP subsystem. For one thread at a time. Once made, it never blocks.
class Channel {
public:
    /// Connects, checks the host key and logs in. Throws Error with KERF_UNREACHABLE.
    Channel(const Route& route, const Deadline& deadline);
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    /// These give the count of bytes, which is 0 if they would have to wait, and throw Error once the stream has
    /// ended. What write() did not take has to be offered again.
    size_t read(std::span<char> buffer);
    size_t write(std::string_view bytes);

    /// Returns when more might be read or written, when `other` is readable, or at the deadline.
    void wait(const Deadline& deadline, int other = -1);

private:
    void shake_hands(const Route& route, const Deadline& deadline);
    void open_subsystem(const Route& route, const Deadline& deadline);
    void stop_blocking();
    int socket() const { return proxy_ ? proxy_->socket() : direct_.get(); }
    bool flush();

    std::optional<Child> proxy_;
    Fd direct_;
    std::string unsent_;
    std::unique_ptr<LIBSSH2_SESSION, std::function<void(LIBSSH2_SESSION*)>> session_;
    LIBSSH2_CHANNEL* channel_ = nullptr;  // the session's
};

}  // namespace kerf::sftp
