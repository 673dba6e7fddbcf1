#pragma once

#include "connection.hpp"
#include "shared_attempt.hpp"

namespace kerf::sftp {

/// The one connection to an account, made again whenever it has ended. Safe for all threads.
class Link {
public:
    /// Connects at once.
    Link(Route route, const Deadline& deadline);

    std::shared_ptr<Connection> connection();

    /// Runs `read(connection)`, and once more if the connection drops. Not for anything that changes a file.
    template <class Read>
    auto reading(Read read) {
        try {
            return read(connection());
        } catch (const Dropped&) {
            return read(connection());
        }
    }

private:
    std::shared_ptr<Connection> connect(const Deadline& deadline) const;

    const Route route_;
    SharedAttempt connecting_;
    std::shared_ptr<Connection> connection_;
};

}  // namespace kerf::sftp
