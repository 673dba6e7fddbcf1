#include "transport/http/network.hpp"

#include <fcntl.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <list>
#include <set>

namespace kerf::host::http {
namespace {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using Executor = asio::io_context::executor_type;
using Stream = asio::basic_stream_socket<Tcp, Executor>;
using Acceptor = asio::basic_socket_acceptor<Tcp, Executor>;
using Failure = boost::system::error_code;

/// Asio leaves that flag off, and a process that a plugin starts must not keep a connection or the port open.
void close_on_exec(int descriptor) { fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

class TcpSocket final : public Socket {
public:
    explicit TcpSocket(Stream stream) : stream_(std::move(stream)) {
        close_on_exec(stream_.native_handle());
        stream_.set_option(Tcp::no_delay(true), ignored_);
    }

    void read_some(std::span<char> buffer, Done done) override {
        stream_.async_read_some(asio::mutable_buffer(buffer.data(), buffer.size()), Completion{std::move(done)});
    }
    void write_some(std::string_view bytes, Done done) override {
        stream_.async_write_some(asio::const_buffer(bytes.data(), bytes.size()), Completion{std::move(done)});
    }
    void end_output() override { stream_.shutdown(Stream::shutdown_send, ignored_); }
    void close() override { stream_.close(ignored_); }

    Courier courier() override {
        return [executor = asio::require(stream_.get_executor(), asio::execution::outstanding_work.tracked)](
                   std::function<void()> work) { asio::post(executor, std::move(work)); };
    }

private:
    struct Completion {
        Done done;
        void operator()(const Failure& failure, size_t count) const { done(failure ? 0 : count); }
    };

    Stream stream_;
    Failure ignored_;  // the next read or write reports a broken connection
};

}  // namespace

class Network::Loop {
public:
    void listen(const Authority& authority) {
        std::set<asio::ip::address> addresses;
        for (const auto& entry : Tcp::resolver(context).resolve(authority.host, "0", Tcp::resolver::numeric_service))
            addresses.insert(entry.endpoint().address());
        port = authority.port.value();
        size_t left = addresses.size();
        for (const auto& address : addresses) {
            --left;
            try {
                listen(address);
            } catch (const boost::system::system_error& failure) {
                // "localhost" names ::1 even where IPv6 is switched off.
                const int code = failure.code().value();
                if ((code != EADDRNOTAVAIL && code != EAFNOSUPPORT) || (left == 0 && acceptors.empty())) throw;
            }
        }
    }

    void accept(Acceptor& acceptor) {
        acceptor.async_accept([this, &acceptor](const Failure& failure, Stream stream) {
            if (!acceptor.is_open()) return;
            // Out of descriptors, trying again at once would spin.
            if (failure) return paused.push_back(&acceptor);
            accept(acceptor);
            Failure gone;
            const Tcp::endpoint peer = stream.remote_endpoint(gone);
            if (!gone) events.accepted(std::make_unique<TcpSocket>(std::move(stream)), peer.address().to_string());
        });
    }

    void tick() {
        timer.expires_after(std::chrono::seconds(1));
        timer.async_wait([this](const Failure&) {
            if (!acceptors.front().is_open()) return;
            tick();
            for (Acceptor* acceptor : std::exchange(paused, {})) accept(*acceptor);
            events.each_second();
        });
    }

    asio::io_context context{1};
    asio::steady_timer timer{context};
    std::list<Acceptor> acceptors;
    std::vector<Acceptor*> paused;
    Events events;
    uint16_t port = 0;
    bool loopback_only = true;

private:
    void listen(const asio::ip::address& address) {
        Acceptor acceptor(context.get_executor(), Tcp::endpoint(address, port));
        close_on_exec(acceptor.native_handle());
        port = acceptor.local_endpoint().port();
        loopback_only = loopback_only && is_loopback_address(address.to_string());
        acceptors.push_back(std::move(acceptor));
    }
};

Network::Network(const Authority& authority) : loop_(std::make_unique<Loop>()) {
    try {
        loop_->listen(authority);
    } catch (const boost::system::system_error& failure) {
        throw Error("--bind " + authority.text() + ": " + failure.code().message() + '.');
    }
}

Network::~Network() = default;

uint16_t Network::port() const { return loop_->port; }
bool Network::is_loopback_only() const { return loop_->loopback_only; }

void Network::run_until(const Fd& stop, Events events) {
    loop_->events = std::move(events);
    asio::posix::stream_descriptor signals(loop_->context,
                                           or_throw([&] { return fcntl(stop.get(), F_DUPFD_CLOEXEC, 0); }));
    signals.async_wait(asio::posix::descriptor_base::wait_read, [&](const Failure&) { loop_->context.stop(); });
    for (Acceptor& acceptor : loop_->acceptors) loop_->accept(acceptor);
    loop_->tick();
    loop_->context.run();

    for (Acceptor& acceptor : loop_->acceptors) acceptor.close();
    loop_->timer.cancel();
}

void Network::finish_within(std::chrono::seconds patience) {
    loop_->context.restart();
    loop_->context.run_for(patience);
}

void Network::finish() {
    loop_->context.restart();
    loop_->context.run();
}

}  // namespace kerf::host::http
