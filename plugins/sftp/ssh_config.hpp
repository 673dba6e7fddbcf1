#pragma once

#include <functional>
#include <map>

#include "address.hpp"
#include "child.hpp"

namespace kerf::sftp {

/// The plugin's options.
struct Options {
    std::string key;
    std::string config;
    Seconds timeout;
    /// Told of each local file that decides where a connection goes or who logs in.
    std::function<void(const std::string& path)> on_file_used;
};

/// What OpenSSH makes of an address, by `ssh -G`. Without the ssh client, its defaults.
class SshConfig {
public:
    SshConfig(Address address, const Options& options, const Deadline& deadline);

    /// The start of a command that reads the same configuration.
    static std::vector<std::string> ssh_words(const Address& address, const Options& options);

    bool has_client() const { return has_client_; }
    /// The value of a keyword in lower case. Empty if it is not set, or "none".
    std::string operator[](const std::string& keyword) const;
    bool is_on(const std::string& keyword) const { return (*this)[keyword] == "yes" || (*this)[keyword] == "true"; }

    /// --ssh-key first.
    const std::vector<std::string>& key_files() const { return key_files_; }
    std::vector<std::string> files(const std::string& keyword) const;
    /// The socket of the agent, or nothing.
    std::string agent() const;
    /// Fills in %h and the like, which `ssh -G` leaves as they are.
    std::string with_tokens(std::string_view text) const;

private:
    void ask_client(const Options& options, const Deadline& deadline);
    void take_defaults();
    std::string as_path(std::string_view text) const;

    Address address_;
    bool has_client_ = true;
    std::multimap<std::string, std::string> values_;
    std::vector<std::string> key_files_;
};

/// Undoes "~", and makes it absolute.
std::string local_path(std::string_view text);

}  // namespace kerf::sftp
