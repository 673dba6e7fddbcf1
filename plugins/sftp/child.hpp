#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "deadline.hpp"

namespace kerf::sftp {

struct Command {
    std::vector<std::string> words;
    std::vector<std::string> variables = {};  // NAME=value, on top of this process's
};

/// A program that talks through a socket on its stdin and stdout. It has no terminal, so it cannot prompt.
class Child {
public:
    /// Throws Error, with KERF_NOT_FOUND if there is no such program.
    explicit Child(const Command& command);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    /// Ends it, and all that it has started.
    ~Child();

    int socket() const { return socket_.get(); }
    /// Waits for all of its output.
    std::string output(const Deadline& deadline) const;
    /// What it has written to stderr.
    std::string log() const;
    /// The end of that as one line, for a message.
    std::string complaint() const;

private:
    Fd socket_;
    Fd log_;
    pid_t id_ = 0;
    std::string name_;
};

}  // namespace kerf::sftp
