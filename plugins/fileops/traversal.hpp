#pragma once

#include <atomic>
#include <functional>

#include "kerf/plugin.hpp"

namespace kerf::fileops {

/// Visits everything below a folder, on several threads and without recursion. Unlike a search's walk it leaves
/// nothing out, has no time limit, and stops at the first failure.
struct Traversal {
    /// Runs before anything inside that folder. The top's `relative` is empty.
    std::function<void(const Path& folder, const std::string& relative)> on_folder;
    /// For whatever is not a folder. `worker` is below `width`, and is one thread's at a time.
    std::function<void(size_t worker, const Path& folder, std::string_view name, const std::string& relative,
                       uint32_t kind)>
        on_entry;

    void run(const Call& call, const Path& top, size_t width) const;
};

}  // namespace kerf::fileops
