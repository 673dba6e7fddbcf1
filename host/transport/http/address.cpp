#include "transport/http/address.hpp"

#include <arpa/inet.h>

#include "kerf/kit/ascii.hpp"

namespace kerf::host::http {

std::optional<Authority> Authority::parse(std::string_view text) {
    const bool bracketed = text.starts_with('[');
    const size_t end = text.find(bracketed ? ']' : ':');
    if (bracketed && end == std::string_view::npos) return std::nullopt;
    Authority parsed{kit::lower_case(bracketed ? text.substr(1, end - 1) : text.substr(0, end)), {}};
    if (parsed.host.empty() || bracketed != (parsed.host.find(':') != std::string::npos) ||
        parsed.host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:%") != std::string::npos) {
        return std::nullopt;
    }

    const std::string_view rest = text.substr(parsed.host.size() + (bracketed ? 2 : 0));
    if (rest.empty()) return parsed;
    parsed.port = kit::parse_number<uint16_t>(rest.substr(1));
    if (!rest.starts_with(':') || !parsed.port) return std::nullopt;
    return parsed;
}

bool Authority::is_loopback() const { return host == "localhost" || is_loopback_address(host); }

std::string Authority::text() const {
    return (host.find(':') == std::string::npos ? host : '[' + host + ']') + (port ? ':' + std::to_string(*port) : "");
}

bool is_loopback_address(const std::string& address) {
    if (in_addr four{}; inet_pton(AF_INET, address.c_str(), &four) == 1)
        return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    in6_addr six{};
    if (inet_pton(AF_INET6, address.c_str(), &six) != 1) return false;
    return IN6_IS_ADDR_LOOPBACK(&six) || (IN6_IS_ADDR_V4MAPPED(&six) && six.s6_addr[12] == IN_LOOPBACKNET);
}

}  // namespace kerf::host::http
