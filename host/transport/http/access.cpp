#include "transport/http/access.hpp"

#include <fmt/core.h>

#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/ascii.hpp"
#include "transport/http/address.hpp"

namespace kerf::host::http {
namespace {

struct WebOrigin {
    static std::optional<WebOrigin> parse(std::string_view text) {
        const size_t end = text.find("://");
        if (end == 0 || end == std::string_view::npos) return std::nullopt;
        const auto authority = Authority::parse(text.substr(end + 3));
        if (!authority) return std::nullopt;
        WebOrigin origin{kit::lower_case(text.substr(0, end)), *authority};
        if (origin.is_web() && authority->port == (origin.scheme == "http" ? 80 : 443)) origin.authority.port.reset();
        return origin;
    }

    bool is_web() const { return scheme == "http" || scheme == "https"; }
    std::string text() const { return scheme + "://" + authority.text(); }

    std::string scheme;
    Authority authority;
};

/// Its time tells nothing of where the two differ.
bool equals_secret(std::string_view given, std::string_view secret) {
    volatile size_t difference = given.size() ^ secret.size();
    for (size_t at = 0; at < given.size(); ++at)
        difference = difference | static_cast<unsigned char>(given[at] ^ secret[at % secret.size()]);
    return difference == 0;
}

}  // namespace

Access::Access(std::string token, const std::vector<std::string>& hosts, const std::vector<std::string>& origins)
    : token_(std::move(token)) {
    for (const std::string& text : hosts) {
        const auto authority = Authority::parse(text);
        if (!authority) throw Error(fmt::format("--allow-host {} is not a name such as kerf.example.", text));
        hosts_.insert(authority->host);
    }
    for (const std::string& text : origins) {
        const auto origin = WebOrigin::parse(text.substr(0, text.size() - (text.ends_with('/') ? 1 : 0)));
        if (!origin) throw Error(fmt::format("--allow-origin {} is not an origin such as https://app.example.", text));
        origins_.insert(origin->text());
    }
}

void Access::require_welcome(const HttpRequest& request, const std::string& peer) const {
    if (const auto origin = request.header("origin"); origin && !allows_origin(*origin))
        throw Refusal{Status::forbidden, "This Origin is not allowed. The server's --allow-origin adds one."};
    if (has_token()) {
        if (is_preflight(request) || is_authorized(request.header("authorization").value_or(""))) return;
        throw Refusal{Status::unauthorized, "Send the server's token as Authorization: Bearer TOKEN.",
                      "WWW-Authenticate: Bearer realm=\"kerf\"\r\n"};
    }
    if (!is_loopback_address(peer))
        throw Refusal{Status::forbidden, "This server has no token, so it serves only its own machine."};
    if (!allows_host(request.header("host").value_or("")))
        throw Refusal{Status::forbidden, "This Host is not allowed. The server's --allow-host adds one."};
}

std::string Access::cors_headers(const HttpRequest& request) const {
    const auto origin = request.header("origin");
    if (!origin || !allows_origin(*origin)) return {};
    const std::string_view rest =
        is_preflight(request)
            ? "Access-Control-Allow-Methods: GET, POST, DELETE\r\nAccess-Control-Max-Age: 7200\r\n"
              "Access-Control-Allow-Headers: Accept, Authorization, Content-Type, Last-Event-ID, Mcp-Method, Mcp-Name, "
              "MCP-Protocol-Version, Mcp-Session-Id"
            : "Access-Control-Expose-Headers: Mcp-Session-Id, Retry-After, WWW-Authenticate";
    return fmt::format("Access-Control-Allow-Origin: {}\r\nVary: Origin\r\n{}\r\n", *origin, rest);
}

bool Access::allows_origin(std::string_view text) const {
    const auto origin = WebOrigin::parse(text);
    return origin && ((origin->is_web() && origin->authority.is_loopback()) || origins_.contains(origin->text()));
}

bool Access::allows_host(std::string_view text) const {
    const auto authority = Authority::parse(text);
    return authority && (authority->is_loopback() || hosts_.contains(authority->host));
}

bool Access::is_authorized(std::string_view credentials) const {
    constexpr std::string_view scheme = "bearer ";
    const size_t start = credentials.find_first_not_of(' ', scheme.size());
    return start != std::string_view::npos && kit::lower_case(credentials.substr(0, scheme.size())) == scheme &&
           equals_secret(credentials.substr(start), token_);
}

bool is_preflight(const HttpRequest& request) {
    return request.method == "OPTIONS" && request.header("origin") && request.header("access-control-request-method");
}

}  // namespace kerf::host::http
