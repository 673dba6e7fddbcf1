#pragma once

#include <memory>
#include <optional>

#include "files/place.hpp"
#include "settings.hpp"

namespace kerf::host {

/// Turns what users write into places. Every file access of every plugin starts here. Safe for all threads.
class Filesystem {
public:
    explicit Filesystem(std::unique_ptr<Backend> local) : local_(std::move(local)) {}

    /// The first working directory. Throws Error if it is no folder.
    Place start(const Settings& settings);

    struct Resolved {
        Place place;
        kerf_stat stat;
    };
    /// `flags` are those of kerf_read_service::resolve.
    Resolved resolve(const Place& workdir, std::string_view text, uint32_t flags);
    Place below(const Place& folder, std::string_view relative) const;
    std::optional<Place> parent(const Place& place) const;

private:
    [[noreturn]] void report_missing(const Place& workdir, const Place& missing) const;

    std::unique_ptr<Backend> local_;
};

}  // namespace kerf::host
