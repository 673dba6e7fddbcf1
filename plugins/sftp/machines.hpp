#pragma once

#include <map>
#include <mutex>

#include "machine.hpp"

namespace kerf::sftp {

/// Every account that has been reached. Safe for all threads.
class Machines {
public:
    explicit Machines(Options options) : options_(std::move(options)) {}

    const Options& options() const { return options_; }

    Machine& reach(std::string_view authority) {
        const Address address = Address::parse(authority);
        std::unique_lock lock(mutex_);
        Name& name = names_[address.text()];
        lock.unlock();
        return *name.attempt.run([&] { return name.machine = name.machine != nullptr ? name.machine : find(address); });
    }

private:
    struct Name {
        SharedAttempt attempt;
        Machine* machine = nullptr;
    };

    Machine* find(const Address& address) {
        const Deadline deadline(options_.timeout);
        const Route route(address, options_, deadline);
        std::unique_lock lock(mutex_);
        if (const auto known = by_identity_.find(route.identity()); known != by_identity_.end())
            return known->second.get();
        lock.unlock();
        auto machine = std::make_unique<Machine>(route, deadline);
        lock.lock();
        return by_identity_.try_emplace(route.identity(), std::move(machine)).first->second.get();
    }

    const Options options_;
    std::mutex mutex_;
    std::map<std::string, Name> names_;
    std::map<std::string, std::unique_ptr<Machine>> by_identity_;
};

}  // namespace kerf::sftp
