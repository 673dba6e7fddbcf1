#pragma once

#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

#include "kerf/cpp/descriptor.hpp"
#include "kerf/kit/allowance.hpp"

namespace kerf::indexing {

struct Folder;
struct SignedFile;

/// The watches that kerf may take, so that the user's other programs still get theirs.
struct WatchAllowances {
    /// `limit` is the user's.
    explicit WatchAllowances(size_t limit = read_limit())
        : folders(limit / 2), files(std::min<size_t>(limit / 8, 8192)) {}

    static size_t read_limit();

    kit::Allowance folders;
    kit::Allowance files;
};

/// Tells of changes in folders, by inotify. For one thread at a time.
class Watcher {
public:
    /// Lasts as long as the watch should.
    class Watch {
    public:
        Watch(Watcher& watcher, int number, kit::Allowance::Share share)
            : watcher_(watcher), number_(number), share_(std::move(share)) {}
        ~Watch();

    private:
        Watcher& watcher_;
        int number_;
        kit::Allowance::Share share_;
    };

    enum class Change {
        content,  // or attributes
        arrival,
        departure
    };
    struct Event {
        // Both are null if events were lost.
        Folder* folder;
        SignedFile* file;
        std::string_view name;  // empty for the folder itself
        Change change;
    };

    /// Throws Error if the user has too many watchers.
    explicit Watcher(WatchAllowances& watches);

    /// Readable while there are events.
    int descriptor() const { return inotify_.get(); }

    /// Null if it cannot be watched, or is watched under another name.
    std::unique_ptr<Watch> watch(const std::string& path, Folder& folder);
    /// The same for a file. Only a watch of its own hears that it has got another link.
    std::unique_ptr<Watch> watch(const std::string& path, SignedFile& file);

    /// Passes on all that has happened so far. `receive` may end watches.
    void take_events(const std::function<void(const Event&)>& receive);

private:
    struct Target {
        Folder* folder;
        SignedFile* file;
    };

    std::unique_ptr<Watch> add(const std::string& path, uint32_t mask, kit::Allowance& allowance, Target target);

    WatchAllowances& watches_;
    Fd inotify_;
    std::unordered_map<int, Target> targets_;
};

}  // namespace kerf::indexing
