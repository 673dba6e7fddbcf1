#include "link.hpp"

namespace kerf::sftp {
namespace {

// For the connecting thread to say what it was waiting for.
constexpr std::chrono::milliseconds grace{200};

struct Outcome {
    std::shared_ptr<Connection> connection;
    std::string reason;
};

Outcome try_to_connect(const Route& route, const Deadline& deadline) {
    Outcome outcome;
    outcome.reason =
        failure_of([&] { outcome.connection = std::make_shared<Connection>(route, deadline); }).value_or("");
    return outcome;
}

}  // namespace

Link::Link(Route route, const Deadline& deadline) : route_(std::move(route)), connection_(connect(deadline)) {}

std::shared_ptr<Connection> Link::connection() {
    return connecting_.run([&] {
        if (!connection_->is_alive()) connection_ = connect(Deadline(route_.timeout));
        return connection_;
    });
}

std::shared_ptr<Connection> Link::connect(const Deadline& deadline) const {
    // Neither the resolver nor libssh2's talk with the agent has a time-out, so they get a thread that can be left.
    std::packaged_task<Outcome(const Route&, const Deadline&)> task(try_to_connect);
    std::future<Outcome> future = task.get_future();
    std::thread thread(std::move(task), route_, deadline);
    Outcome outcome;
    if (future.wait_until(deadline.end() + grace) == std::future_status::ready) {
        thread.join();
        outcome = future.get();
    } else {
        thread.detach();
        outcome.reason = deadline.missed_by("the name server or the SSH agent").what();
    }
    if (outcome.connection) return outcome.connection;
    throw unreachable(
        outcome.reason +
        (route_.config.has_client()
             ? ""
             : ". The ssh client is not installed, so no SSH configuration was read and an "
               "alias means nothing: install OpenSSH's client, or put the real user, host and port in the URL"));
}

}  // namespace kerf::sftp
