#pragma once

#include <functional>

#include "kerf/kit/walk.hpp"

namespace kerf::kit {

/// The index service, for one walk. Where there is none, or the options rule it out, it covers nothing.
class IndexLink {
public:
    using Receiver = std::function<bool(const kerf_index_folder&)>;

    IndexLink(const Call& call, const WalkOptions& options);

    explicit operator bool() const { return service_ != nullptr; }

    /// See kerf_index_service::select. If it returns false, what was received is void.
    bool select(const Path& start, const Receiver& receive) const;
    void walked(const Path& start, uint64_t entries) const;

private:
    const kerf_index_service* service_;
    kerf_call* call_;
    const Needs* needs_;
};

}  // namespace kerf::kit
