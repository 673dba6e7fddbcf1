#pragma once

#include "route.hpp"

namespace kerf::sftp {

/// What the known_hosts files say of one host. libssh2's own reader knows neither @revoked nor patterns.
class KnownHosts {
public:
    explicit KnownHosts(const Route& route);

    /// Host key algorithms, with those on record first: a key of another type would look like a changed one.
    std::string preferred_algorithms() const;
    /// Records a key that is new, and throws Error if it is not to be trusted.
    void verify(std::string_view key) const;

private:
    struct Entry {
        std::string key;
        std::string file;
        size_t line;
        bool revoked;
    };

    void read(const std::string& file);
    void read_revoked(const std::string& file);
    void record(std::string_view key) const;

    const SshConfig& config_;
    std::string name_;
    std::vector<Entry> entries_;
};

}  // namespace kerf::sftp
