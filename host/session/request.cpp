#include "session/request.hpp"

#include "kerf/abi/session.h"
#include "log.hpp"
#include "server.hpp"

namespace kerf::host {
namespace {

constexpr std::chrono::milliseconds progress_interval{40};

}  // namespace

Request::Request(Server& server, std::shared_ptr<Session> session, const Tool& tool, uint64_t arrival,
                 ProgressSink progress, SessionHandles* handles)
    : server_(server),
      session_(std::move(session)),
      handles_(handles),
      tool_(tool),
      arrival_(arrival),
      reply_(server.settings().max_reply),
      progress_(std::move(progress)) {
    session_->call_began();
}

Request::~Request() {
    settle(false);
    session_->call_ended();
}

void Request::leave_shared_session() {
    const std::lock_guard lock(mutex_);
    if ((session().flags() & KERF_SESSION_SHARED) == 0) return;
    opened_session_ = handles_->open();
    current_session_ = opened_session_.get();
}

const Reply& Request::run(std::string_view arguments) {
    std::string message;
    const kerf_sink error = sink_into(message);
    kerf_status status = KERF_CANCELLED;
    // A plugin should let no exception out, but one that does must not end the server.
    if (!cancelled()) guarded(&error, [&] { status = tool_.call(tool_.self, handle(), borrow(arguments), &error); });
    log(KERF_LOG_DEBUG, tool_.name + (status == KERF_OK ? " succeeded" : " failed"));

    const std::lock_guard lock(mutex_);
    if (status != KERF_OK) reply_.fail(message);
    if (!cancelled()) server_.waiting_hints().move_into(reply_, session().id());
    reply_.close();
    progress_ = nullptr;
    return reply_;
}

void Request::settle(bool sending) {
    const std::lock_guard lock(mutex_);
    const uint64_t sent = sending && !reply_.was_cut() ? next_moment() : 0;
    for (const auto& done : std::exchange(waiting_for_reply_, {})) done(sent);
}

void Request::on_reply(std::function<void(uint64_t)> done) {
    const std::lock_guard lock(mutex_);
    waiting_for_reply_.push_back(std::move(done));
}

void Request::progress(uint64_t done, uint64_t total, std::string_view message) {
    const std::lock_guard lock(mutex_);
    if (!progress_ || cancelled()) return;
    const auto now = std::chrono::steady_clock::now();
    if (last_progress_ && (done <= *last_progress_ || (done != total && now - last_progress_at_ < progress_interval)))
        return;
    last_progress_ = done;
    last_progress_at_ = now;
    progress_(done, total, message);
}

}  // namespace kerf::host
