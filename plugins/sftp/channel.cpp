#include "channel.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>

#include "known_hosts.hpp"
#include "login.hpp"

namespace kerf::sftp {
namespace {

constexpr unsigned window_bytes = 16 << 20;
constexpr size_t max_unsent_bytes = 256 << 10;

/// Returns an errno.
int connect_within(const Deadline& deadline, int socket, const addrinfo& address) {
    if (connect(socket, address.ai_addr, address.ai_addrlen) != 0 && errno != EINPROGRESS) return errno;
    int fault = ETIMEDOUT;
    socklen_t size = sizeof fault;
    if (deadline.wait(socket, POLLOUT)) getsockopt(socket, SOL_SOCKET, SO_ERROR, &fault, &size);
    return fault;
}

Fd connect_directly(const Route& route, const Deadline& deadline) {
    const Address& target = route.target;
    const std::string family = route.config["addressfamily"];
    addrinfo wanted{};
    wanted.ai_family = family == "inet" ? AF_INET : family == "inet6" ? AF_INET6 : AF_UNSPEC;
    wanted.ai_socktype = SOCK_STREAM;
    addrinfo* first = nullptr;
    int fault = getaddrinfo(target.host.c_str(), target.port.c_str(), &wanted, &first);
    if (fault != 0) {
        throw unreachable(fmt::format("the host name {} cannot be resolved: {}. Check it, and your SSH configuration",
                                      target.host, gai_strerror(fault)));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, freeaddrinfo);
    for (const addrinfo* address = first; address != nullptr; address = address->ai_next) {
        Fd made(socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
        // An address that swallows packets must leave time for the next.
        const Deadline share(
            std::chrono::milliseconds(deadline.milliseconds_left() / (address->ai_next != nullptr ? 2 : 1)));
        fault = made ? connect_within(share, made.get(), *address) : errno;
        if (fault != 0) continue;
        const int on = 1;
        setsockopt(made.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        return made;
    }
    if (fault == ETIMEDOUT) throw deadline.missed_by(target.text());
    throw unreachable(
        fmt::format("there is no connection to {} port {}: {}. Check the host and port, and that sshd runs there",
                    target.host, target.port, system_error(fault).what()));
}

std::string last_error(LIBSSH2_SESSION* session) {
    char* message = nullptr;
    libssh2_session_last_error(session, &message, nullptr, 0);
    return message;
}

}  // namespace

Channel::Channel(const Route& route, const Deadline& deadline) {
    static const int started = libssh2_init(0);
    if (started != 0) throw Error("libssh2 cannot start");
    if (route.proxy) {
        proxy_.emplace(*route.proxy);
    } else {
        direct_ = connect_directly(route, deadline);
    }
    session_ = {libssh2_session_init_ex(nullptr, nullptr, nullptr, this), [this](LIBSSH2_SESSION* session) {
                    // Else libssh2 would wait for the server's farewell.
                    shutdown(socket(), SHUT_RDWR);
                    libssh2_session_free(session);
                }};
    if (!session_) throw std::bad_alloc();
    shake_hands(route, deadline);
    log_in(session_.get(), route, deadline);
    open_subsystem(route, deadline);
    stop_blocking();
}

Channel::~Channel() {
    libssh2_session_disconnect(session_.get(), "");
    flush();
}

void Channel::shake_hands(const Route& route, const Deadline& deadline) {
    LIBSSH2_SESSION* session = session_.get();
    const KnownHosts known(route);
    libssh2_session_method_pref(session, LIBSSH2_METHOD_HOSTKEY, known.preferred_algorithms().c_str());
    libssh2_session_set_timeout(session, deadline.milliseconds_left());
    if (const int result = libssh2_session_handshake(session, socket()); result != 0) {
        if (result == LIBSSH2_ERROR_TIMEOUT || deadline.has_passed()) throw deadline.missed_by(route.target.text());
        if (const std::string said = proxy_ ? proxy_->complaint() : ""; !said.empty())
            throw unreachable(fmt::format("the jump or proxy to {} failed: {}", route.target.text(), said));
        throw unreachable(
            fmt::format("the SSH handshake with {} failed: {}. {}", route.target.text(), last_error(session),
                        result == LIBSSH2_ERROR_KEX_FAILURE && !has_modern_rsa()
                            ? "A host that has only an RSA key takes libssh2 1.11, or else an Ed25519 host key"
                            : "Check that it is an SSH server, and that ssh can connect to it"));
    }
    size_t size = 0;
    const char* key = libssh2_session_hostkey(session, &size, nullptr);
    if (key == nullptr) throw unreachable(route.target.text() + " showed no host key");
    known.verify({key, size});
}

void Channel::open_subsystem(const Route& route, const Deadline& deadline) {
    constexpr std::string_view type = "session";
    libssh2_session_set_timeout(session_.get(), deadline.milliseconds_left());
    channel_ = libssh2_channel_open_ex(session_.get(), type.data(), type.size(), window_bytes,
                                       LIBSSH2_CHANNEL_PACKET_DEFAULT, nullptr, 0);
    if (channel_ != nullptr &&
        libssh2_channel_handle_extended_data2(channel_, LIBSSH2_CHANNEL_EXTENDED_DATA_IGNORE) == 0 &&
        libssh2_channel_subsystem(channel_, "sftp") == 0)
        return;
    if (deadline.has_passed()) throw deadline.missed_by(route.target.text());
    throw unreachable(fmt::format("{} offers no SFTP: {}. Add \"Subsystem sftp internal-sftp\" to its sshd_config",
                                  route.target.text(), last_error(session_.get())));
}

/// With half a packet sent, libssh2 can do nothing but repeat that call, not even read. So it gets a socket that
/// takes everything. That is set only now, since it would use the same function to talk to the agent.
void Channel::stop_blocking() {
    const auto send = +[](libssh2_socket_t, const void* bytes, size_t size, int, void** self) noexcept {
        const auto keep = [&] { static_cast<Channel*>(*self)->unsent_.append(static_cast<const char*>(bytes), size); };
        return guarded(nullptr, keep) == KERF_OK ? static_cast<ssize_t>(size) : -ENOMEM;
    };
#if LIBSSH2_VERSION_NUM >= 0x010B01
    libssh2_session_callback_set2(session_.get(), LIBSSH2_CALLBACK_SEND, reinterpret_cast<libssh2_cb_generic*>(send));
#else
    libssh2_session_callback_set(session_.get(), LIBSSH2_CALLBACK_SEND, reinterpret_cast<void*>(send));
#endif
    libssh2_session_set_blocking(session_.get(), 0);
}

bool Channel::flush() {
    if (unsent_.empty()) return true;
    const ssize_t count = send(socket(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count > 0) unsent_.erase(0, static_cast<size_t>(count));
    return count >= 0 || errno == EAGAIN || errno == EINTR;
}

size_t Channel::read(std::span<char> buffer) {
    const ssize_t count = libssh2_channel_read(channel_, buffer.data(), buffer.size());
    if (count > 0) return static_cast<size_t>(count);
    if (count < 0 && count != LIBSSH2_ERROR_EAGAIN) throw Error(last_error(session_.get()));
    if (libssh2_channel_eof(channel_) != 0) throw Error("its SFTP server ended");
    return 0;
}

size_t Channel::write(std::string_view bytes) {
    if (unsent_.size() > max_unsent_bytes && !flush()) throw system_error();
    if (unsent_.size() > max_unsent_bytes) return 0;
    const ssize_t count = libssh2_channel_write(channel_, bytes.data(), bytes.size());
    if (count < 0 && count != LIBSSH2_ERROR_EAGAIN) throw Error(last_error(session_.get()));
    return static_cast<size_t>(std::max<ssize_t>(count, 0));
}

void Channel::wait(const Deadline& deadline, int other) {
    const bool was_full = unsent_.size() > max_unsent_bytes;
    if (!flush()) throw system_error();
    if (was_full && unsent_.size() <= max_unsent_bytes) return;
    // A write reads too, so what the socket had may be with libssh2 by now.
    if (libssh2_poll_channel_read(channel_, 0) > 0 || libssh2_channel_eof(channel_) != 0) return;
    std::array<pollfd, 2> watched{
        {{socket(), static_cast<short>(unsent_.empty() ? POLLIN : POLLIN | POLLOUT), 0}, {other, POLLIN, 0}}};
    or_throw([&] { return poll(watched.data(), watched.size(), deadline.milliseconds_left()); });
}

}  // namespace kerf::sftp
