#include "job.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>

#include <csignal>

namespace kerf::shell {
namespace {

using namespace std::chrono_literals;

// Time for a program to remove its lock files.
constexpr auto grace = 1s;

}  // namespace

Job::Job(About about, const Launch& launch, PrivateFolder& folder, size_t row_bytes)
    : about_(std::move(about)),
      transcript_(folder, about_.id, row_bytes),
      stop_(or_throw([] { return eventfd(0, EFD_CLOEXEC); })),
      group_(std::in_place, launch),
      pid_(group_->leader()),
      thread_(&Job::supervise, this) {}

Job::~Job() {
    stop();
    thread_.join();
}

std::optional<Ending> Job::ending() const {
    const std::lock_guard lock(mutex_);
    return ending_;
}

bool Job::is_gone() const {
    const std::lock_guard lock(mutex_);
    return !stop_;
}

std::string Job::status() const {
    const std::lock_guard lock(mutex_);
    const auto seconds = ((ending_ ? ended_ : Clock::now()) - began_) / 1s;
    if (!ending_) return fmt::format("running for {} s, PID {}", seconds, pid_);
    return fmt::format("{} after {} s{}", ending_->text(), seconds, stop_ ? ", leaving processes behind" : "");
}

bool Job::wait_for_ending(Clock::duration patience) const {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, patience, [&] { return ending_.has_value(); });
}

bool Job::wait_until_gone(Clock::duration patience) const {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, patience, [&] { return !stop_; });
}

void Job::stop() {
    const std::lock_guard lock(mutex_);
    if (stop_) eventfd_write(stop_.get(), 1);
}

bool Job::when_ended(Watchers watchers) {
    const std::lock_guard lock(mutex_);
    if (!ending_) watchers_ = std::move(watchers);
    return !ending_;
}

Excerpt Job::news(size_t room, const HowToRead& how_to_read) {
    const std::lock_guard lock(mutex_);
    Excerpt excerpt = head_and_tail(transcript_, shown_, room, how_to_read);
    for (const Stream stream : both_streams) shown_[stream] = transcript_.settled_rows(stream);
    return excerpt;
}

Excerpt Job::everything(size_t room, const HowToRead& how_to_read) const {
    const std::lock_guard lock(mutex_);
    return head_and_tail(transcript_, {}, room, how_to_read);
}

std::string Job::page(uint64_t offset, size_t room) const {
    const std::lock_guard lock(mutex_);
    return page_from(transcript_, offset, room);
}

void Job::supervise() {
    Event event = Event::none;
    while (event == Event::none) event = take_output(1h, true, true);
    if (event == Event::stop) terminate();
    const Ending ending = group_->reap();

    // Only what is in the pipes now: a child may hold them, and write for ever.
    for (const Stream stream : both_streams) {
        int waiting = 0;
        if (pipe_of(stream)) ioctl(pipe_of(stream).get(), FIONREAD, &waiting);
        while (waiting > 0 && pipe_of(stream)) waiting -= static_cast<int>(std::max<size_t>(take_from(stream), 1));
    }

    if (event != Event::stop && group_->may_have_members() && group_->has_living_members()) {
        announce(ending, false);
        // What was left in the background lives on, and must not block on a full pipe.
        for (auto next_look = Clock::now(); event != Event::stop; event = take_output(1s, false, true)) {
            if (Clock::now() < next_look) continue;
            if (!group_->has_living_members()) break;
            next_look = Clock::now() + 1s;
        }
        if (event == Event::stop) terminate();
    }
    group_.reset();
    std::vector<char>().swap(buffer_);
    announce(ending, true);
}

Job::Event Job::take_output(std::chrono::milliseconds patience, bool watch_exit, bool watch_stop) {
    std::array<pollfd, 4> watched{{{group_->output().get(), POLLIN, 0},
                                   {group_->errors().get(), POLLIN, 0},
                                   {watch_exit ? group_->exited().get() : -1, POLLIN, 0},
                                   {watch_stop ? stop_.get() : -1, POLLIN, 0}}};
    poll(watched.data(), watched.size(), static_cast<int>(patience.count()));
    for (const Stream stream : both_streams) {
        if (watched[stream].revents != 0) take_from(stream);
    }
    if (watched[3].revents != 0) return Event::stop;
    return watched[2].revents != 0 ? Event::exited : Event::none;
}

size_t Job::take_from(Stream stream) {
    buffer_.resize(64 << 10);
    const ssize_t count = read(pipe_of(stream).get(), buffer_.data(), buffer_.size());
    if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) pipe_of(stream) = Fd();
    if (count <= 0) return 0;
    const std::lock_guard lock(mutex_);
    if (!ending_) guarded(nullptr, [&] { transcript_.add(stream, {buffer_.data(), static_cast<size_t>(count)}); });
    return static_cast<size_t>(count);
}

void Job::terminate() {
    group_->signal(SIGTERM);
    group_->signal(SIGCONT);
    const auto deadline = Clock::now() + grace;
    while (Clock::now() < deadline && group_->has_living_members()) take_output(10ms, false, false);
    group_->signal(SIGKILL);
}

void Job::announce(Ending ending, bool gone) {
    std::unique_lock lock(mutex_);
    const Watchers watchers = std::exchange(watchers_, {});
    if (!ending_) {
        ending_ = ending;
        ended_ = Clock::now();
        transcript_.close();
    }
    if (gone) stop_ = Fd();
    if (watchers.first) watchers.first(ending);
    lock.unlock();
    changed_.notify_all();
    if (watchers.then) watchers.then();
}

}  // namespace kerf::shell
