// A change to one or more files.
#pragma once

#include <span>

#include "kerf/cpp/call.hpp"
#include "kerf/cpp/state.hpp"

namespace kerf {

/// Holds the files' locks while it lives. Without commit(), nothing is written. See kerf_write_service.
class Change {
public:
    Change(const Call& call, std::span<const Path> paths, uint32_t flags = 0, uint64_t reverts = 0)
        : service_(&call.host().writes()), handle_(nullptr, service_->end) {
        std::vector<const kerf_path*> handles;
        handles.reserve(paths.size());
        for (const Path& path : paths) handles.push_back(path.handle());
        kerf_change* change = nullptr;
        checked(service_->begin, call.handle(), handles.data(), narrow(handles.size()), flags, reverts, &change);
        handle_.reset(change);
    }

    size_t first_name(size_t index) const { return service_->first_name(handle_.get(), narrow(index)); }

    kerf_state read(size_t index) {
        auto state = sized<kerf_state>();
        checked(service_->read, handle_.get(), narrow(index), &state);
        return state;
    }

    void stage(size_t index, const kerf_state& state) {
        checked(service_->stage, handle_.get(), narrow(index), &state);
    }
    void commit() { checked(service_->commit, handle_.get()); }

private:
    static uint32_t narrow(size_t index) { return static_cast<uint32_t>(index); }

    const kerf_write_service* service_;
    std::unique_ptr<kerf_change, void (*)(kerf_change*)> handle_;
};

}  // namespace kerf
