#include "address.hpp"

#include <cctype>

#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/ascii.hpp"

namespace kerf::sftp {
namespace {

bool is_plain(std::string_view name, std::string_view punctuation) {
    const auto allowed = [&](char byte) {
        return std::isalnum(static_cast<unsigned char>(byte)) != 0 || punctuation.find(byte) != std::string_view::npos;
    };
    return !name.empty() && name.size() <= 255 && name.front() != '-' && std::all_of(name.begin(), name.end(), allowed);
}

[[noreturn]] void refuse(const std::string& fault) {
    throw Error(fault + ". Write it as ssh://[user@]host[:port]/path");
}

std::string port_in(std::string_view text) {
    const uint16_t port = kit::parse_number<uint16_t>(text).value_or(0);
    if (port == 0) refuse("its port is not a number from 1 to 65535");
    return std::to_string(port);
}

}  // namespace

bool Address::is_user(std::string_view text) { return is_plain(text, "._-@+"); }

Address Address::parse(std::string_view text) {
    Address address;
    if (const size_t at = text.rfind('@'); at != std::string_view::npos) {
        address.user = text.substr(0, at);
        text.remove_prefix(at + 1);
        if (address.user.find(':') != std::string::npos) refuse("kerf logs in with keys, and takes no password");
        if (!is_user(address.user))
            refuse("a user name holds only letters, digits and . _ - @ +, and does not start with -");
    }
    const bool bracketed = text.starts_with('[') && text.find(']') != std::string_view::npos;
    const size_t end = bracketed ? text.find(']') + 1 : std::min(text.find(':'), text.size());
    address.host = bracketed ? text.substr(1, end - 2) : text.substr(0, end);
    text.remove_prefix(end);
    if (address.host.empty()) refuse("it names no host");
    if (!is_plain(address.host, bracketed ? ".:" : "._-+") || !(text.empty() || text.starts_with(':')))
        refuse("a host name holds only letters, digits and . _ - +, and does not start with -");
    if (!text.empty()) address.port = port_in(text.substr(1));
    return address;
}

std::string Address::text() const {
    return (user.empty() ? "" : user + '@') + (host.find(':') == std::string::npos ? host : '[' + host + ']') +
           (port.empty() ? "" : ':' + port);
}

}  // namespace kerf::sftp
