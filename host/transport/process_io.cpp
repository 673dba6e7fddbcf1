#include "transport/process_io.hpp"

#include <fcntl.h>
#include <sys/signalfd.h>

#include <csignal>

namespace kerf::host {

ProcessIo::ProcessIo() {
    // A closed standard descriptor would be given to the next file that is opened.
    Fd null;
    do {
        null.release();
        null = Fd(or_throw([] { return ::open("/dev/null", O_RDWR); }));
    } while (null.get() <= STDERR_FILENO);

    input = Fd(or_throw([] { return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0); }));
    output = Fd(or_throw([] { return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0); }));
    or_throw([&] { return dup2(null.get(), STDIN_FILENO); });
    or_throw([] { return dup2(STDERR_FILENO, STDOUT_FILENO); });

    // A closed pipe and a file past its size limit are errors to report, not reasons to die.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

Fd ProcessIo::catch_stop_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, number);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    return Fd(or_throw([&] { return signalfd(-1, &signals, SFD_CLOEXEC); }));
}

}  // namespace kerf::host
