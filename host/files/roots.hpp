#pragma once

#include <optional>
#include <set>
#include <vector>

#include "files/place.hpp"

namespace kerf::host {

struct Root {
    std::string name;  // what it is known as: a mount's virtual path, such as "/ws/app", or else its real name
    Location location;
    bool writable;
};

/// The folders that a server is confined to. With none, everything is inside.
class Roots {
public:
    Roots() = default;
    Roots(std::vector<Root> roots, bool are_mounts);

    const std::vector<Root>& all() const { return roots_; }
    bool are_mounts() const { return are_mounts_; }

    bool contain(const Location& location) const { return roots_.empty() || innermost(location) != nullptr; }
    bool include(const Location& location) const;
    /// What a location inside is known as.
    std::string name_of(const Location& location) const;
    /// Both its innermost root and the mount that it was named through have to allow it.
    bool allow_writing(const Place& place) const;
    /// Whether it is a root or has one inside, in fact or by name.
    bool lie_within(const Place& place) const;

    /// The mount with the longest name that this virtual path starts with, or null.
    const Root* mount_of(std::string_view full) const;
    /// The names in this virtual folder that lead to mounts.
    std::set<std::string, std::less<>> mounts_in(std::string_view full) const;

    /// "This server may use only …", to end an error with.
    std::string reminder() const;

private:
    const Root* innermost(const Location& location) const;

    std::vector<Root> roots_;
    bool are_mounts_ = false;
};

}  // namespace kerf::host
