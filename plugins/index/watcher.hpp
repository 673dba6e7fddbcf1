#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

#include "allowance.hpp"
#include "kerf/cpp/descriptor.hpp"

namespace kerf::indexing {

struct Folder;

/// Tells of changes in folders, by inotify. For one thread at a time.
class Watcher {
public:
    /// Lasts as long as the watch should.
    class Watch {
    public:
        Watch(Watcher& watcher, int number, Allowance::Lease lease)
            : watcher_(watcher), number_(number), lease_(std::move(lease)) {}
        ~Watch();

    private:
        Watcher& watcher_;
        int number_;
        Allowance::Lease lease_;
    };

    enum class Change {
        content,  // or attributes
        arrival,
        departure
    };
    struct Event {
        Folder* folder;         // null if events were lost
        std::string_view name;  // empty for the folder itself
        Change change;
    };

    /// How many watches kerf may take, so that the user's other programs still get theirs.
    static size_t fair_share();

    /// Throws Error if the user has too many watchers.
    explicit Watcher(Allowance& watches);

    /// Readable while there are events.
    int descriptor() const { return inotify_.get(); }

    /// Null if it cannot be watched, or is watched under another name.
    std::unique_ptr<Watch> watch(const std::string& path, Folder& folder);

    /// Passes on all that has happened so far. `receive` may end watches.
    void take_events(const std::function<void(const Event&)>& receive);

private:
    Allowance& watches_;
    Fd inotify_;
    std::unordered_map<int, Folder*> folders_;
};

}  // namespace kerf::indexing
