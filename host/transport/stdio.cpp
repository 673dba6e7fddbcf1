#include "transport/stdio.hpp"

#include <fcntl.h>
#include <poll.h>

#include <array>

#include "mcp/dispatcher.hpp"
#include "mcp/id_scanner.hpp"

namespace kerf::host {
namespace {

using namespace std::chrono_literals;

// Reading pauses here, so that a client which never reads cannot fill the memory.
constexpr size_t max_unanswered_calls = 1024;

/// Waits for `events`. False if `stop` is readable and they have not come.
bool await(const Fd& descriptor, short events, const Fd& stop) {
    std::array<pollfd, 2> watched{{{descriptor.get(), events, 0}, {stop.get(), POLLIN, 0}}};
    or_throw([&] { return poll(watched.data(), watched.size(), -1); });
    return watched[1].revents == 0;
}

bool is_readable(const Fd& descriptor) {
    pollfd watched{descriptor.get(), POLLIN, 0};
    return poll(&watched, 1, 0) > 0;
}

class LineOutlet : public Outlet {
public:
    LineOutlet(Fd output, const Fd& stop) : output_(std::move(output)), stop_(stop) {}

    void notify(std::string message) override { respond(std::move(message)); }

    void respond(std::string message) override {
        if (message.empty()) return;
        message += '\n';
        const std::lock_guard lock(mutex_);
        for (std::string_view rest = message; !rest.empty() && !broken_;) {
            const ssize_t written = ::write(output_.get(), rest.data(), rest.size());
            if (written >= 0) {
                rest.remove_prefix(static_cast<size_t>(written));
            } else if (errno != EINTR) {
                broken_ = errno != EAGAIN || !await(output_, POLLOUT, stop_);
            }
        }
    }

    bool broken() const { return broken_; }

private:
    const Fd output_;
    const Fd& stop_;
    std::mutex mutex_;
    std::atomic<bool> broken_ = false;
};

/// A description of a pipe that is ours alone, so that it can be made non-blocking: a client that stops reading must
/// not keep the server from stopping.
Fd without_blocking(const Fd& output) {
    if (fcntl(output.get(), F_GETPIPE_SZ) < 0) return Fd(fcntl(output.get(), F_DUPFD_CLOEXEC, 0));
    Fd reopened(::open(fmt::format("/proc/self/fd/{}", output.get()).c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
    return reopened ? std::move(reopened) : Fd(fcntl(output.get(), F_DUPFD_CLOEXEC, 0));
}

/// Cuts the input into messages.
class LineSplitter {
public:
    explicit LineSplitter(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

    void feed(std::string_view bytes, const Origin& origin) {
        while (!bytes.empty()) {
            const std::string_view part = bytes.substr(0, bytes.find('\n'));
            if (!oversized_ && line_.size() + part.size() > max_message_bytes) {
                oversized_.emplace().feed(line_);
                std::string().swap(line_);
            }
            if (oversized_) {
                oversized_->feed(part);
            } else {
                line_ += part;
            }
            if (part.size() == bytes.size()) return;
            bytes.remove_prefix(part.size() + 1);
            end_line(origin);
        }
    }

    void end_line(const Origin& origin) {
        const std::string line = std::exchange(line_, {});
        // Some shells and editors put a BOM before the first message.
        const std::string_view text = kit::without_bom(line);
        if (oversized_) origin.outlet->respond(Dispatcher::oversized(oversized_->id()));
        if (text.find_first_not_of(" \t\r") != std::string_view::npos) dispatcher_.receive(text, origin);
        oversized_.reset();
    }

private:
    Dispatcher& dispatcher_;
    std::string line_;
    std::optional<IdScanner> oversized_;
};

}  // namespace

void serve_stdio(Server& server, const ProcessIo& io, const Fd& stop) {
    const auto outlet = std::make_shared<LineOutlet>(without_blocking(io.output), stop);
    const auto client = std::make_shared<Client>(server.open_session(), outlet);
    Dispatcher dispatcher(server);
    LineSplitter splitter(dispatcher);

    const auto wait_for_fewer_calls_than = [&](size_t count) {
        while (!client->wait_for_fewer_calls_than(count, 50ms)) {
            if (is_readable(stop) || outlet->broken()) client->cancel_all();
        }
    };
    std::vector<char> buffer(64 << 10);
    while (!outlet->broken() && await(io.input, POLLIN, stop)) {
        const ssize_t count = ::read(io.input.get(), buffer.data(), buffer.size());
        if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
        // Messages that came together arrived together: none can depend on another's reply.
        const Origin origin{client, outlet, next_moment()};
        if (count <= 0) {
            splitter.end_line(origin);
            break;
        }
        splitter.feed({buffer.data(), static_cast<size_t>(count)}, origin);
        wait_for_fewer_calls_than(max_unanswered_calls);
    }
    wait_for_fewer_calls_than(1);
    client->complete_listens(true);
}

}  // namespace kerf::host
