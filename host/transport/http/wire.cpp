#include "transport/http/wire.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <ctime>

#include "kerf/kit/ascii.hpp"
#include "mcp/dispatcher.hpp"
#include "transport/http/limits.hpp"

namespace kerf::host::http {
namespace {

namespace beast = boost::beast;

Refusal too_large() { return {Status::content_too_large, "The request is over the limit of 32 MiB."}; }

std::string date_now() {
    const time_t now = time(nullptr);
    tm parts{};
    std::array<char, 32> text{};
    return {text.data(), strftime(text.data(), text.size(), "%a, %d %b %Y %T GMT", gmtime_r(&now, &parts))};
}

}  // namespace

/// Beast's own message types reserve what a head announces. Here a body takes memory only as it arrives.
class RequestParser::Beast final : public beast::http::basic_parser<true> {
public:
    HttpRequest request;
    int version = 0;

private:
    using Text = beast::string_view;
    using Failure = beast::error_code;

    void on_request_impl(beast::http::verb, Text method, Text target, int number, Failure&) override {
        request.method = method;
        request.target = target;
        version = number;
    }
    void on_field_impl(beast::http::field, Text name, Text value, Failure&) override {
        if (is_header_done()) return;  // a trailer comes after the checks
        const auto [header, is_new] = request.headers.try_emplace(kit::lower_case(name));
        header->second.append(is_new ? "" : ", ").append(value);
    }
    size_t on_body_impl(Text bytes, Failure&) override {
        if (request.body.size() + bytes.size() > max_message_bytes) throw too_large();
        request.body.append(bytes);
        return bytes.size();
    }
    size_t on_chunk_body_impl(uint64_t, Text bytes, Failure& failure) override { return on_body_impl(bytes, failure); }

    void on_response_impl(int, Text, int, Failure&) override {}
    void on_header_impl(Failure&) override {}
    void on_body_init_impl(const boost::optional<uint64_t>&, Failure&) override {}
    void on_chunk_header_impl(uint64_t, Text, Failure&) override {}
    void on_finish_impl(Failure&) override {}
};

RequestParser::RequestParser() : parser_(std::make_unique<Beast>()) {
    parser_->header_limit(max_head_bytes);
    parser_->body_limit(UINT64_MAX);
}

RequestParser::~RequestParser() = default;

void RequestParser::take(std::string& input) {
    const bool had_head = has_head();
    beast::error_code failure;
    size_t taken = 0;
    while (!failure && taken < input.size() && !is_done() && has_head() == had_head)
        taken += parser_->put(boost::asio::const_buffer(input.data() + taken, input.size() - taken), failure);
    input.erase(0, taken);

    const bool needs_more = failure == beast::http::error::need_more;
    if (failure == beast::http::error::header_limit || (needs_more && input.size() >= max_head_bytes))
        throw Refusal{Status::head_too_large, "The headers are over the limit of 16 KiB."};
    if (failure && !needs_more) throw Refusal{Status::bad_request, "This is not HTTP/1.1: " + failure.message() + '.'};
}

bool RequestParser::has_head() const { return parser_->is_header_done(); }
bool RequestParser::is_done() const { return parser_->is_done(); }
size_t RequestParser::body_bytes() const { return parser_->request.body.size(); }
HttpRequest& RequestParser::request() { return parser_->request; }
bool RequestParser::keeps_alive() const { return understands_chunks() && parser_->keep_alive(); }
bool RequestParser::understands_chunks() const { return parser_->version >= 11; }

void RequestParser::require_fit_body() const {
    if (const auto coding = parser_->request.header("transfer-encoding");
        coding && kit::lower_case(*coding) != "chunked")
        throw Refusal{Status::bad_request, "Send the body with Content-Length, or chunked."};
    if (parser_->content_length().value_or(0) > max_message_bytes) throw too_large();
}

std::string head_text(Status status, std::string_view headers) {
    const auto code = static_cast<unsigned>(status);
    const std::string_view phrase = beast::http::obsolete_reason(beast::http::int_to_status(code));
    return fmt::format("HTTP/1.1 {} {}\r\nDate: {}\r\n{}\r\n", code, phrase, date_now(), headers);
}

std::string chunk_text(std::string_view bytes) { return fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes); }

}  // namespace kerf::host::http
