// A connection's responses.
#include <fmt/core.h>

#include "transport/http/connection.hpp"
#include "transport/http/connections.hpp"
#include "transport/http/endpoint.hpp"

namespace kerf::host::http {

/// Carries one request's response to the network's thread, where the connection may be gone by then.
class Connection::Return : public Responder {
public:
    explicit Return(Connection& connection)
        : connection_(connection.weak_from_this()),
          turn_(connection.turns_ended_),
          courier_(connection.socket_->courier()),
          body_share_(std::move(connection.turn_->body_share)) {}

    void send(HttpResponse response) override {
        carry([response = std::move(response)](Connection& connection) { connection.send(response); });
    }
    void begin_stream() override { carry(std::mem_fn(&Connection::begin_stream)); }
    void send_event(std::string json) override {
        carry([event = "event: message\ndata: " + json + "\n\n"](Connection& to) { to.send_on_stream(event); });
    }
    void end_stream() override { carry(std::mem_fn(&Connection::end_stream)); }

    void watch(std::function<void(Interruption)> watcher) override {
        courier_([weak = connection_, turn = turn_, watcher = std::move(watcher)]() mutable {
            const auto connection = weak.lock();
            if (!connection || connection->phase_ == Phase::closed) return watcher(Interruption::client_left);
            if (connection->turns_ended_ == turn) connection->watch(std::move(watcher));
        });
    }

private:
    template <class Act>
    void carry(Act act) {
        courier_([weak = connection_, turn = turn_, act = std::move(act)] {
            const auto connection = weak.lock();
            if (connection && connection->phase_ == Phase::serving && connection->turns_ended_ == turn)
                act(*connection);
        });
    }

    const std::weak_ptr<Connection> connection_;
    const uint64_t turn_;
    const Courier courier_;
    const kit::Allowance::Share body_share_;  // the call keeps its arguments until it is answered
};

void Connection::serve() {
    enter(Phase::serving);
    turn_->keeps_alive = turn_->parser.keeps_alive();
    HttpRequest& request = turn_->parser.request();
    request.arrival = arrival_;
    all_.endpoint().serve(std::move(request), std::make_shared<Return>(*this));
}

void Connection::watch(std::function<void(Interruption)> watcher) {
    turn_->watcher = std::move(watcher);
    if (stopping_) interrupt(Interruption::server_stops);
    if (input_ended_) interrupt(Interruption::client_left);
}

void Connection::interrupt(Interruption interruption) {
    if (turn_ && turn_->watcher && !turn_->responded) turn_->watcher(interruption);
}

std::string Connection::common_headers() const {
    return turn_->keeps_alive ? turn_->cors_headers : turn_->cors_headers + "Connection: close\r\n";
}

void Connection::send(const HttpResponse& response) {
    std::string headers = common_headers() + response.headers;
    if (!response.json.empty()) headers += "Content-Type: application/json\r\n";
    if (response.status != Status::no_content) headers += fmt::format("Content-Length: {}\r\n", response.json.size());
    if (response.status == Status::unavailable) headers += "Retry-After: 5\r\n";
    turn_->responded = true;
    std::string text = head_text(response.status, headers);
    if (turn_->wants_body) text += response.json;
    write(std::move(text));
}

void Connection::begin_stream() {
    std::string headers = common_headers();
    headers += "Content-Type: text/event-stream\r\nCache-Control: no-cache\r\nX-Accel-Buffering: no\r\n";
    if (turn_->parser.understands_chunks()) headers += "Transfer-Encoding: chunked\r\n";
    turn_->streaming = true;
    write(head_text(Status::ok, headers));
}

void Connection::send_on_stream(std::string_view bytes) {
    write(turn_->parser.understands_chunks() ? chunk_text(bytes) : std::string(bytes));
}

void Connection::end_stream() {
    turn_->streaming = false;
    turn_->responded = true;
    send_on_stream("");
}

void Connection::write(std::string bytes) {
    all_.unsent_grows(bytes.size(), *this);
    if (queued_.empty()) {
        queued_.swap(bytes);
    } else {
        queued_ += bytes;
    }
    if (sending_.empty()) flush();
}

void Connection::flush() {
    last_written_ = Clock::now();
    if (sent_ == sending_.size()) {
        all_.unsent_shrinks(std::exchange(sent_, 0));
        std::string().swap(sending_);
        sending_.swap(queued_);
    }
    if (!sending_.empty()) {
        socket_->write_some(std::string_view(sending_).substr(sent_),
                            [self = shared_from_this()](size_t count) { self->written(count); });
    } else if (turn_->responded) {
        end_turn();
    }
}

void Connection::written(size_t count) {
    if (count == 0 || phase_ == Phase::closed) return close();
    sent_ += count;
    flush();
}

void Connection::end_turn() {
    const bool keeps_alive = std::exchange(turn_, nullptr)->keeps_alive;
    ++turns_ended_;
    if (input_ended_ || stopping_) return close();
    enter(keeps_alive ? Phase::idle : Phase::closing);
    if (!keeps_alive) {
        // Closing with input unread would reset the connection, and the client might never see the response.
        socket_->end_output();
        input_.clear();
    }
    last_read_ = phase_began_;
    parse();
    read();
}

}  // namespace kerf::host::http
