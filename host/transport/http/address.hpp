// Hosts and ports, as options and headers write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kerf::host::http {

struct Authority {
    /// Reads HOST or HOST:PORT, with an IPv6 address in brackets.
    static std::optional<Authority> parse(std::string_view text);

    bool is_loopback() const;
    std::string text() const;

    std::string host;  // in lower case, without brackets
    std::optional<uint16_t> port;
};

/// False for anything but an IPv4 or IPv6 address.
bool is_loopback_address(const std::string& address);

}  // namespace kerf::host::http
