#pragma once

#include <functional>
#include <span>
#include <string_view>

namespace kerf::host::http {

/// Runs work on the network's thread, in the order given, from any thread. That thread runs on while a copy exists.
using Courier = std::function<void(std::function<void()>)>;

/// An accepted TCP connection. For the network's thread only.
class Socket {
public:
    /// Runs later, with the number of bytes moved: 0 at the end of input, or after a failure.
    using Done = std::function<void(size_t)>;

    virtual ~Socket() = default;

    virtual void read_some(std::span<char> buffer, Done done) = 0;
    virtual void write_some(std::string_view bytes, Done done) = 0;
    virtual void end_output() = 0;
    virtual void close() = 0;
    virtual Courier courier() = 0;
};

}  // namespace kerf::host::http
