// Starting and ending a command's processes. All that is Linux's own about it is here.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "kerf/cpp/descriptor.hpp"

namespace kerf::shell {

struct Launch {
    std::vector<std::string> arguments;  // the first is the program's path
    std::vector<std::string> environment;
    std::string folder;
    int write_rules = -1;  // see sandbox.hpp
};

struct Ending {
    bool by_signal;
    int number;

    bool failed() const { return by_signal || number != 0; }
    /// "exit code 3", or "exit code 137 (killed by SIGKILL)" as a shell would count it.
    std::string text() const;
};

/// A process in a session of its own, and the others of its group. The kernel kills them all when this object goes,
/// even if it goes because the server was killed. For one thread at a time.
class ProcessGroup {
public:
    /// The process has /dev/null and the two pipes as its only descriptors, and default signal handling.
    explicit ProcessGroup(const Launch& launch);
    ProcessGroup(const ProcessGroup&) = delete;
    ProcessGroup& operator=(const ProcessGroup&) = delete;
    ~ProcessGroup();

    pid_t leader() const { return leader_; }
    /// Readable once the leader has exited.
    const Fd& exited() const { return exited_; }
    /// The read ends, which do not block.
    Fd& output() { return output_; }
    Fd& errors() { return errors_; }

    /// Until the leader is reaped, this also reaches the session's other groups, such as `timeout` makes.
    void signal(int number);
    /// Waits for the leader, the first time.
    Ending reap();
    /// Quick, but counts processes that are dead and not yet reaped.
    bool may_have_members() const;
    /// Looks at every process on the machine.
    bool has_living_members() const;

private:
    struct Pipe {
        Fd read_end, write_end;
    };
    static Pipe make_pipe();

    Pipe tripwire_ = make_pipe();
    pid_t leader_ = 0;
    std::optional<Ending> ending_;
    Fd exited_, output_, errors_;
};

}  // namespace kerf::shell
