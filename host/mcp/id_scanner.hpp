#pragma once

#include <string>
#include <string_view>

namespace kerf::host {

/// Picks the top-level "id" out of a message that cannot be parsed, because it is too large, too deep or malformed.
/// An error without the id would leave the client waiting for its reply.
class IdScanner {
public:
    void feed(std::string_view part);

    /// The id as it was written, or nothing.
    const std::string& id() const { return id_; }

private:
    size_t depth_ = 0;
    bool in_string_ = false;
    bool escaped_ = false;
    std::string member_;  // the start of the present top-level member
    std::string id_;
};

}  // namespace kerf::host
