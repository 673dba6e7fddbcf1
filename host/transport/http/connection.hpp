#pragma once

#include <array>

#include "kerf/kit/allowance.hpp"
#include "transport/http/limits.hpp"
#include "transport/http/socket.hpp"
#include "transport/http/wire.hpp"

namespace kerf::host::http {

class Connections;

/// Reads requests from a socket and writes their responses, one at a time. For the network's thread only.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(Connections& all, std::unique_ptr<Socket> socket, std::string peer)
        : all_(all), socket_(std::move(socket)), peer_(std::move(peer)) {}

    void read();
    /// Answers without reading a request, or the rest of one, and then closes.
    void refuse(const Refusal& refusal);
    /// Acts on time-outs.
    void tick(Clock::time_point now);
    /// Closes, once a request that is being served has its response.
    void stop();
    /// Closes at once. A client that waits for its first or a half-sent request's response is told why.
    void dismiss(std::string reason);
    void close();

    /// Whether closing it would lose no response.
    bool is_spare() const { return phase_ != Phase::serving || input_ended_; }
    Clock::time_point phase_began() const { return phase_began_; }
    size_t unsent_bytes() const { return sending_.size() + queued_.size(); }
    Clock::time_point last_written() const { return last_written_; }

private:
    class Return;
    enum class Phase { idle, reading, serving, closing, closed };

    /// What lasts from a request's first byte to its response's last.
    struct Turn {
        RequestParser parser = {};
        kit::Allowance::Share body_share = {};
        std::string cors_headers = {};
        std::function<void(Interruption)> watcher = {};
        bool keeps_alive = false;
        bool wants_body = true;
        bool streaming = false;
        bool responded = false;
    };

    void enter(Phase phase);
    void received(size_t count);
    void parse();
    void admit();
    void serve();
    bool is_overdue(Clock::time_point now) const;

    void send(const HttpResponse& response);
    void begin_stream();
    void send_on_stream(std::string_view bytes);
    void end_stream();
    void watch(std::function<void(Interruption)> watcher);
    void interrupt(Interruption interruption);
    std::string common_headers() const;

    void write(std::string bytes);
    void flush();
    void written(size_t count);
    void end_turn();

    Connections& all_;
    const std::unique_ptr<Socket> socket_;
    const std::string peer_;
    Phase phase_ = Phase::idle;
    Clock::time_point phase_began_ = Clock::now(), last_read_, last_written_;
    std::unique_ptr<Turn> turn_;
    uint64_t turns_ended_ = 0;
    bool stopping_ = false;

    std::array<char, 8192> buffer_;
    std::string input_;
    uint64_t arrival_ = 0;
    bool reading_ = false;
    bool input_ended_ = false;

    std::string sending_, queued_;
    size_t sent_ = 0;
};

}  // namespace kerf::host::http
