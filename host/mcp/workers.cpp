#include "mcp/workers.hpp"

#include "kerf/cpp/boundary.hpp"
#include "slow_work.hpp"

namespace kerf::host {
namespace {

constexpr size_t max_workers = 1024;

}  // namespace

Workers::~Workers() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    has_work_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void Workers::submit(std::function<void()> work) {
    {
        const std::lock_guard lock(mutex_);
        if (queue_.size() >= idle_ && threads_.size() < limit_) threads_.emplace_back(&Workers::serve, this);
        queue_.push_back(std::move(work));
    }
    has_work_.notify_one();
}

void Workers::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        ++idle_;
        has_work_.wait(lock, [&] { return closing_ || !queue_.empty(); });
        --idle_;
        if (queue_.empty()) return;
        std::function<void()> work = std::move(queue_.front());
        queue_.pop_front();
        lock.unlock();
        // Work that waits for another machine gives up its place, so that it cannot hold up the rest.
        bool stepped_aside = false;
        on_slow_work = [&] {
            const std::lock_guard relock(mutex_);
            stepped_aside = limit_ < max_workers;
            limit_ += stepped_aside ? 1 : 0;
            if (!closing_ && queue_.size() > idle_ && threads_.size() < limit_)
                guarded(nullptr, [&] { threads_.emplace_back(&Workers::serve, this); });
        };
        work();
        work = nullptr;
        on_slow_work = nullptr;
        lock.lock();
        limit_ -= stepped_aside ? 1 : 0;
    }
}

}  // namespace kerf::host
