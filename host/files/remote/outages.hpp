#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>

namespace kerf::host {

/// The machines that have failed to answer since the latest call arrived. A call takes many steps, and without this
/// each of them would wait out the time-out anew. Safe for all threads.
class Outages {
public:
    /// `arrival` is a moment, as next_moment() counts them.
    void call_arrived(uint64_t arrival);

    /// Runs `operation`, unless `machine` is known to be out: then it throws the same Error as before.
    void attempt(std::string_view machine, const std::function<void()>& operation);

private:
    struct Outage {
        uint64_t since;
        std::string reason;
    };

    std::mutex mutex_;
    std::map<std::string, Outage, std::less<>> outages_;
};

}  // namespace kerf::host
