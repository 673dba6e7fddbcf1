#include "transport/http/modern_headers.hpp"

#include <algorithm>

#include "mcp/tool_json.hpp"

namespace kerf::host::http {
namespace {

void require(bool matches, std::string_view header, std::string_view field) {
    if (matches) return;
    throw Fault{Fault::header_mismatch,
                "The header " + std::string(header) + " must be present and equal " + std::string(field) + '.'};
}

/// Text has one strict encoding, so comparing the encoded forms also refuses a malformed one.
bool names(std::string_view header, std::string_view name) {
    const bool is_encoded = header.starts_with("=?base64?") && header.ends_with("?=");
    return is_encoded ? header == "=?base64?" + base64(name) + "?=" : header == name;
}

void require_name_header(const HttpRequest& request, const Message& message) {
    const bool by_uri = message.method == "resources/read";
    if (!by_uri && message.method != "tools/call" && message.method != "prompts/get") return;
    const json::value* name = message.params.if_contains(by_uri ? "uri" : "name");
    const auto header = request.header("mcp-name");
    const bool has_name = name != nullptr && name->is_string();
    // With neither, the fault lies in the parameters.
    require(has_name ? header && names(*header, name->get_string()) : !header, "Mcp-Name",
            by_uri ? "params.uri" : "params.name");
}

}  // namespace

bool has_modern_header(const HttpRequest& request) {
    const auto version = request.header(version_header);
    return version && std::find(legacy_versions.begin(), legacy_versions.end(), *version) == legacy_versions.end();
}

void require_modern_form(const HttpRequest& request, const Message& message) {
    require(request.header(version_header) == require_modern_meta(message), "MCP-Protocol-Version",
            "the version in params._meta");
    require_supported_version(message);
    require(request.header("mcp-method") == message.method, "Mcp-Method", "the method");
    require_name_header(request, message);
}

}  // namespace kerf::host::http
