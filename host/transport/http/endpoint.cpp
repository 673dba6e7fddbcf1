#include "transport/http/endpoint.hpp"

#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/ascii.hpp"
#include "kerf/kit/utf8.hpp"
#include "log.hpp"
#include "transport/http/modern_headers.hpp"

namespace kerf::host::http {
namespace {

constexpr std::string_view session_header = "mcp-session-id";

bool accepts_streams(const HttpRequest& request) {
    const std::string accepted = kit::lower_case(request.header("accept").value_or("*/*"));
    const auto has = [&](std::string_view type) { return accepted.find(type) != std::string::npos; };
    return has("text/event-stream") || has("text/*") || has("*/*");
}

}  // namespace

/// One POST on its way to the dispatcher.
struct Endpoint::Post {
    /// Calls `send` with the origin of the message, and from then on acts on what interrupts the request.
    template <class Send>
    void dispatch(const std::shared_ptr<Client>& client, kit::Allowance::Share share, Send send) {
        const auto outlet = std::make_shared<PostOutlet>(responder, manner, std::move(share));
        send(Origin{client, outlet, request.arrival});
        responder->watch([client, outlet, modern = manner.modern](Interruption interruption) {
            if (interruption == Interruption::server_stops) {
                outlet->server_stops();
                client->cancel_waiting();
            } else if (modern) {
                client->cancel_all();
            } else {
                return;  // to a legacy client, leaving is not cancelling
            }
            client->complete_listens(false);
        });
    }

    const HttpRequest& request;
    const std::shared_ptr<Responder>& responder;
    PostOutlet::Manner manner;
};

Endpoint::Endpoint(Server& server, Access access, size_t max_streams)
    : access_(std::move(access)), streams_(max_streams), sessions_(server), dispatcher_(server, &sessions_) {}

void Endpoint::admit(const HttpRequest& request, const std::string& peer) const {
    access_.require_welcome(request, peer);
    const std::string_view path = std::string_view(request.target).substr(0, request.target.find('?'));
    if (path != "/mcp" && path != "/mcp/") throw Refusal{Status::not_found, "MCP is served at /mcp."};
    if (request.method == "POST" || is_preflight(request)) return;

    if (request.header(version_header) == modern_version)
        throw Refusal{Status::method_not_allowed, "This protocol revision has only POST.", "Allow: POST\r\n"};
    if (request.method != "GET" && request.method != "DELETE")
        throw Refusal{Status::method_not_allowed, "Use POST, GET or DELETE.", "Allow: GET, POST, DELETE\r\n"};
}

void Endpoint::serve(HttpRequest request, std::shared_ptr<Responder> responder) {
    if (request.body.size() <= small_body_bytes) return route(request, responder);
    large_requests_.submit(
        [this, request = std::move(request), responder = std::move(responder)] { route(request, responder); });
}

void Endpoint::route(const HttpRequest& request, const std::shared_ptr<Responder>& responder) {
    Post posted{request, responder, {.modern = has_modern_header(request), .may_stream = accepts_streams(request)}};
    try {
        if (request.method == "POST") return post(posted);
        if (request.method == "GET") return session_of(request).streams->open(responder, take_stream());
        if (request.method == "DELETE") sessions_.end(session_of(request));
        responder->send({request.method == "DELETE" ? Status::ok : Status::no_content});
    } catch (const Refusal& refusal) {
        responder->send(response_to(refusal, posted.manner.id));
    } catch (const Fault& fault) {
        const bool is_method_error = fault.code == Fault::invalid_params && !posted.manner.modern;
        responder->send({is_method_error ? Status::ok : Status::bad_request, fault_text(posted.manner.id, fault)});
    } catch (const std::exception& failure) {
        log(KERF_LOG_ERROR, failure.what());
        responder->send(response_to({Status::internal_error, kit::abridged(failure.what())}, posted.manner.id));
    }
}

void Endpoint::post(Post& post) {
    json::value value;
    try {
        value = parse_message(kit::without_bom(post.request.body));
    } catch (const Fault&) {
        post.manner.id = readable_id(post.request.body);
        throw;
    }
    if (value.is_array() && !post.manner.modern) return post_batch(post, value.get_array());

    post.manner.id = id_of(value);
    Message message(std::move(value));
    if (!message.is_request()) post.manner.id = nullptr;
    post.manner.modern = message.modern = message.modern || post.manner.modern;
    if (message.modern) return post_modern(post, message);
    post_legacy(post, message);
}

void Endpoint::post_modern(Post& post, Message& message) {
    // Not even a cancellation counts, since its id may be another client's as well.
    if (!message.is_request()) return post.responder->send({Status::accepted});
    require_modern_form(post.request, message);
    const bool listens = message.method == "subscriptions/listen";
    if (listens) post.manner.may_stream = true;
    post.dispatch(std::make_shared<Client>(sessions_.shared(), nullptr), listens ? take_stream() : take_requests(1),
                  [&](const Origin& origin) { dispatcher_.receive(message, origin); });
}

void Endpoint::post_legacy(Post& post, Message& message) {
    // A cancellation must get through when nothing else does.
    kit::Allowance::Share share = take_requests(message.is_request() ? 1 : 0);
    Sessions::Legacy session;
    if (message.is_request() && message.method == "initialize") {
        message.text_param("protocolVersion");  // a handshake that fails must leave no session behind
        try {
            session = sessions_.open_legacy();
        } catch (const Error& full) {
            throw Refusal{Status::unavailable, full.what()};
        }
        post.manner.headers = "Mcp-Session-Id: " + session.id + "\r\n";
    } else {
        session = session_of(post.request);
    }
    post.dispatch(session.client, std::move(share),
                  [&](const Origin& origin) { dispatcher_.receive(message, origin); });
}

void Endpoint::post_batch(Post& post, json::array& messages) {
    if (messages.size() > max_batch_messages)
        throw Refusal{Status::bad_request, "The limit is 100 messages in a batch."};
    post.dispatch(session_of(post.request).client, take_requests(messages.size()),
                  [&](const Origin& origin) { dispatcher_.receive_batch(messages, origin); });
}

Sessions::Legacy Endpoint::session_of(const HttpRequest& request) {
    if (has_modern_header(request)) throw Refusal{Status::bad_request, "This MCP-Protocol-Version is not supported."};
    const auto id = request.header(session_header);
    if (!id) throw Refusal{Status::bad_request, "Send initialize first, then its Mcp-Session-Id with each request."};
    auto session = sessions_.find_legacy(*id);
    if (!session) throw Refusal{Status::not_found, "This session is unknown or has ended. Send initialize again."};
    return std::move(*session);
}

kit::Allowance::Share Endpoint::take_stream() {
    kit::Allowance::Share share(streams_);
    if (!share.grow_to(1)) throw Refusal{Status::unavailable, "Too many event streams are open. Try again later."};
    return share;
}

kit::Allowance::Share Endpoint::take_requests(size_t count) {
    kit::Allowance::Share share(unanswered_);
    if (!share.grow_to(count))
        throw Refusal{Status::unavailable, "The limit is 4,096 unanswered requests. Try again later."};
    return share;
}

}  // namespace kerf::host::http
