#include "files/remote/outages.hpp"

#include "kerf/abi/backend.h"
#include "session/session.hpp"
#include "slow_work.hpp"

namespace kerf::host {

void Outages::call_arrived(uint64_t arrival) {
    const std::lock_guard lock(mutex_);
    std::erase_if(outages_, [&](const auto& entry) { return entry.second.since < arrival; });
}

void Outages::attempt(std::string_view machine, const std::function<void()>& operation) {
    std::unique_lock lock(mutex_);
    if (const auto found = outages_.find(machine); found != outages_.end())
        throw Error(found->second.reason, KERF_UNREACHABLE);
    lock.unlock();
    announce_slow_work();
    try {
        operation();
    } catch (const Error& failure) {
        lock.lock();
        if (failure.status() == KERF_UNREACHABLE) outages_.emplace(machine, Outage{next_moment(), failure.what()});
        throw;
    }
}

}  // namespace kerf::host
