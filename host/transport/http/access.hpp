#pragma once

#include <set>
#include <vector>

#include "transport/http/exchange.hpp"

namespace kerf::host::http {

/// Who is served. It needs only a request's head, so a stranger's body is never kept.
class Access {
public:
    /// An empty token is none. Throws Error if a host or an origin is malformed.
    Access(std::string token, const std::vector<std::string>& hosts, const std::vector<std::string>& origins);

    bool has_token() const { return !token_.empty(); }

    /// `peer` is an IP address. Throws Refusal.
    void require_welcome(const HttpRequest& request, const std::string& peer) const;

    /// What lets a page from an allowed origin read the response. Empty for any other request.
    std::string cors_headers(const HttpRequest& request) const;

private:
    bool allows_origin(std::string_view text) const;
    bool allows_host(std::string_view text) const;
    bool is_authorized(std::string_view credentials) const;

    std::string token_;
    std::set<std::string> hosts_, origins_;
};

/// A browser's question whether it may send a request. It never carries credentials.
bool is_preflight(const HttpRequest& request);

}  // namespace kerf::host::http
