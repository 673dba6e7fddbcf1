#pragma once

#include <mutex>

#include "folder.hpp"
#include "kerf/cpp/call.hpp"
#include "territory.hpp"

namespace kerf::indexing {

struct Allowances {
    explicit Allowances(size_t bytes) : memory(bytes) {}

    kit::Allowance memory;
    WatchAllowances watches;
};

/// The listings of one local tree, kept in step with the disk. Hold `mutex` for all but top() and events().
class Tree {
public:
    /// How one call reaches the tree.
    struct Access {
        Files files;
        Path top;
    };

    /// Throws Error if it cannot be watched.
    Tree(const Host& host, std::string top, Allowances& allowances);

    const std::string& top() const { return top_; }
    /// Readable when catch_up() has something to do.
    int events() const { return watcher_.descriptor(); }

    /// Takes in all that has happened to the tree, to the mounts and rules around it, and to the policy.
    Access catch_up(const Files& files);
    /// The same for the tree alone. True if there were any.
    bool take_events(const Access& access);

    /// Lists a folder for the first time.
    void read(const Access& access, Folder& folder);
    /// Makes a covered folder current, if its parent is. False if it is not covered, or no longer.
    bool refresh(const Access& access, Folder& folder);

    Folder& root() { return root_; }
    /// The deepest folder on the way to `relative`.
    Folder& toward(std::string_view relative);
    Signatures& signatures() { return signatures_; }
    Watcher& watcher() { return watcher_; }
    kit::Allowance& memory() { return memory_; }

    /// Whether there may be new work for the background since this was last asked.
    bool take_news() { return std::exchange(has_news_, false); }
    bool has_news() const { return has_news_; }

    /// A number to mark entries with. When it comes round again, old marks only make more candidates.
    uint16_t next_query() { return ++last_query_; }

    std::timed_mutex mutex;

private:
    Access reach(const Files& files);
    bool apply_events();
    void apply(const Watcher::Event& event);
    void forget_linked(const Access& access);
    void list(const Access& access, Folder& folder);
    void carry_over(Folder& folder, std::vector<Entry>& entries);

    const Host& host_;
    const std::string top_;
    kit::Allowance& memory_;
    Watcher watcher_;
    MountPoints mounts_;
    Signatures signatures_;
    std::array<uint64_t, 4> footing_ = {};  // the top's device, inode and mode, and the policy's revision
    std::vector<std::string> new_names_;    // since forget_linked()
    uint64_t last_version_ = 0;
    uint16_t last_query_ = 0;
    bool has_news_ = true;
    Folder root_{""};  // last, as it gives back watches and signatures
};

}  // namespace kerf::indexing
