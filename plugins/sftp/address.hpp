#pragma once

#include <string>
#include <string_view>

namespace kerf::sftp {

/// `[user@]host[:port]`. What is left out is empty.
struct Address {
    /// Throws Error if it is malformed, or if ssh or a shell could read part of it as more than a name.
    static Address parse(std::string_view text);
    static bool is_user(std::string_view text);

    std::string text() const;

    std::string user;
    std::string host;  // without brackets
    std::string port;
};

}  // namespace kerf::sftp
