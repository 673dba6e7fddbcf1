// Reading the history of changes.
#pragma once

#include <vector>

#include "kerf/abi/history.h"
#include "kerf/cpp/state.hpp"

namespace kerf {

struct Step {
    State before;
    State after;
    bool torn = false;
};

/// See kerf_history_service.
class History {
public:
    explicit History(const kerf_history_service& service) : service_(&service) {}

    uint64_t latest(std::string_view file) const {
        uint64_t change = 0;
        checked(service_->latest, service_->self, borrow(file), &change);
        return change;
    }

    std::vector<std::string> files(uint64_t change) const {
        std::vector<std::string> files;
        Callback add([&](kerf_str file) { files.emplace_back(view(file)); });
        const kerf_sink sink{&add, &decltype(add)::invoke<kerf_str>};
        checked(service_->files, service_->self, change, &sink);
        add.rethrow();
        return files;
    }

    Step load(uint64_t change, size_t index) const {
        Step loaded;
        const auto receive = [&](const kerf_step* step) {
            loaded = {State::copy_of(adopt(step->before)), State::copy_of(adopt(step->after)), step->torn != 0};
        };
        checked_each<const kerf_step*>(receive, service_->load, service_->self, change, static_cast<uint32_t>(index));
        return loaded;
    }

private:
    const kerf_history_service* service_;
};

}  // namespace kerf
