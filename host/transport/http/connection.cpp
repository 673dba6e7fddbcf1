// A connection's requests and time-outs. Its responses are in connection_output.cpp.
#include "transport/http/connection.hpp"

#include "kerf/kit/ascii.hpp"
#include "transport/http/connections.hpp"
#include "transport/http/endpoint.hpp"

namespace kerf::host::http {

void Connection::enter(Phase phase) {
    phase_ = phase;
    phase_began_ = Clock::now();
}

/// It reads on while a request is served, since that is how a disconnect shows.
void Connection::read() {
    if (reading_ || input_ended_ || phase_ == Phase::closed || input_.size() >= max_head_bytes) return;
    reading_ = true;
    socket_->read_some(buffer_, [self = shared_from_this()](size_t count) { self->received(count); });
}

void Connection::received(size_t count) {
    reading_ = false;
    if (count == 0) {
        input_ended_ = true;
        return phase_ == Phase::serving ? interrupt(Interruption::client_left) : close();
    }
    if (phase_ < Phase::closing) {
        input_.append(buffer_.data(), count);
        arrival_ = next_moment();
        last_read_ = Clock::now();
        parse();
    }
    read();
}

void Connection::parse() {
    if (phase_ == Phase::idle) {
        input_.erase(0, input_.find_first_not_of("\r\n"));
        if (input_.empty()) return;
        turn_ = std::make_unique<Turn>();
        turn_->body_share = kit::Allowance::Share(all_.endpoint().large_bodies());
        enter(Phase::reading);
    }
    if (phase_ != Phase::reading) return;
    RequestParser& parser = turn_->parser;
    try {
        if (!parser.has_head()) {
            parser.take(input_);
            if (!parser.has_head()) return;
            admit();
        }
        parser.take(input_);
        const size_t size = parser.body_bytes();
        if (size > small_body_bytes && !turn_->body_share.grow_to(size))
            throw Refusal{Status::unavailable, "The limit is 128 MiB of large requests at once. Try again later."};
        if (parser.is_done()) serve();
    } catch (const Refusal& refusal) {
        refuse(refusal);
    } catch (const std::exception& failure) {
        refuse({Status::internal_error, failure.what()});
    }
}

void Connection::admit() {
    const HttpRequest& request = turn_->parser.request();
    turn_->wants_body = request.method != "HEAD";
    turn_->cors_headers = all_.endpoint().access().cors_headers(request);
    all_.endpoint().admit(request, peer_);
    turn_->parser.require_fit_body();
    if (turn_->parser.understands_chunks() && kit::lower_case(request.header("expect").value_or("")) == "100-continue")
        write("HTTP/1.1 100 Continue\r\n\r\n");
}

void Connection::refuse(const Refusal& refusal) {
    if (!turn_) turn_ = std::make_unique<Turn>();
    std::string().swap(turn_->parser.request().body);
    turn_->body_share = {};
    turn_->keeps_alive = false;
    enter(Phase::serving);
    send(response_to(refusal));
}

bool Connection::is_overdue(Clock::time_point now) const {
    if (!sending_.empty()) return now - last_written_ >= reader_patience;
    const auto spent = now - phase_began_;
    if (phase_ == Phase::idle) return spent >= (turns_ended_ == 0 ? request_patience : idle_patience);
    if (phase_ == Phase::closing) return spent >= closing_patience;
    if (phase_ != Phase::reading) return false;
    const std::chrono::seconds earned(turn_->parser.body_bytes() / min_body_bytes_per_second);
    return spent >= request_patience + earned || now - last_read_ >= request_patience;
}

void Connection::tick(Clock::time_point now) {
    if (!is_overdue(now)) {
        if (turn_ && turn_->streaming && now - last_written_ >= heartbeat_interval) send_on_stream(":\n\n");
    } else if (phase_ == Phase::reading && sending_.empty()) {
        refuse({Status::request_timeout, "The request came too slowly: the limit is 10 s for its head, or a pause."});
    } else {
        close();
    }
}

void Connection::stop() {
    stopping_ = true;
    if (phase_ != Phase::serving) return dismiss("The server is stopping.");
    turn_->keeps_alive = false;
    interrupt(Interruption::server_stops);
}

void Connection::dismiss(std::string reason) {
    // A socket tries a write at once, and so short a one fits.
    if (phase_ == Phase::reading || (phase_ == Phase::idle && turns_ended_ == 0))
        refuse({Status::unavailable, std::move(reason)});
    close();
}

void Connection::close() {
    if (phase_ == Phase::closed) return;
    const auto self = shared_from_this();
    enter(Phase::closed);
    socket_->close();
    interrupt(Interruption::client_left);
    turn_.reset();
    all_.closed(self);
}

}  // namespace kerf::host::http
