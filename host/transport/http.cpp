#include "transport/http.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include "log.hpp"
#include "transport/http/connections.hpp"
#include "transport/http/endpoint.hpp"
#include "transport/http/network.hpp"
#include "transport/http/token.hpp"

namespace kerf::host {
namespace {

using namespace http;

Authority bind_address(const std::string& text) {
    const auto authority = Authority::parse(text);
    if (!authority || !authority->port)
        throw Error(fmt::format("--bind {} is not HOST:PORT, such as 127.0.0.1:8080 or [::1]:8080.", text));
    return *authority;
}

/// Raises the soft limit on descriptors, and leaves at least a quarter of them to files and commands.
size_t claim_descriptors_for_connections() {
    rlimit limit{};
    or_throw([&] { return getrlimit(RLIMIT_NOFILE, &limit); });
    limit.rlim_cur = std::clamp<rlim_t>(2 * max_connections, limit.rlim_cur, limit.rlim_max);
    or_throw([&] { return setrlimit(RLIMIT_NOFILE, &limit); });
    return std::min<size_t>(max_connections, limit.rlim_cur / 4 * 3);
}

void announce(Authority authority, const Network& network, const Access& access) {
    if (!network.is_loopback_only() && !access.has_token()) {
        log(KERF_LOG_WARN,
            "There is no token, so only peers on loopback are served. Give --token-file or KERF_TOKEN to serve "
            "others.");
    }
    authority.port = network.port();
    guarded(nullptr, [&] { write_all(STDERR_FILENO, fmt::format("kerf serves http://{}/mcp\n", authority.text())); });
}

}  // namespace

void serve_http(Server& server, const std::optional<std::string>& environment_token, const Fd& stop) {
    const Settings& settings = server.settings();
    const Authority authority = bind_address(settings.bind.value());
    Access access(load_token(settings.token_file, environment_token), settings.allowed_hosts, settings.allowed_origins);
    const size_t connection_limit = claim_descriptors_for_connections();

    Network network(authority);
    // Streams stay open for hours, and must leave connections for calls.
    Endpoint endpoint(server, std::move(access), connection_limit / 4 * 3);
    Connections connections(endpoint, connection_limit);
    announce(authority, network, endpoint.access());

    const auto each_second = [&, seconds = 0U]() mutable {
        connections.for_each([now = Clock::now()](Connection& connection) { connection.tick(now); });
        if (++seconds % 60 == 0) endpoint.sessions().expire_idle();
    };
    network.run_until(stop, {std::bind_front(&Connections::add, &connections), each_second});

    connections.for_each(&Connection::stop);
    endpoint.sessions().for_each_legacy_client(&Client::cancel_waiting);
    network.finish_within(shutdown_patience);

    connections.for_each(&Connection::close);
    endpoint.sessions().for_each_legacy_client(&Client::cancel_all);
    network.finish();
}

}  // namespace kerf::host
