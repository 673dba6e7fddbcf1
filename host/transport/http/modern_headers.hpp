// In the modern era, headers repeat parts of the body for the sake of proxies, and must not contradict it.
#pragma once

#include "mcp/message.hpp"
#include "transport/http/exchange.hpp"

namespace kerf::host::http {

constexpr std::string_view version_header = "mcp-protocol-version";

/// Whether the version header is there, and names no legacy revision.
bool has_modern_header(const HttpRequest& request);

/// Throws Fault for the first thing that is wrong with the `_meta`, the version or the headers.
void require_modern_form(const HttpRequest& request, const Message& message);

}  // namespace kerf::host::http
