#pragma once

#include <memory>
#include <string_view>

#include "session/session.hpp"

namespace kerf::host {

/// Sessions that a call names by an argument, where the transport cannot tell whose call it is. Safe for all threads.
class SessionHandles {
public:
    virtual ~SessionHandles() = default;
    /// A new session with a handle. Throws Error if there are too many.
    virtual std::shared_ptr<Session> open() = 0;
    /// Null if the handle is unknown or has expired.
    virtual std::shared_ptr<Session> find(std::string_view handle) = 0;
};

}  // namespace kerf::host
