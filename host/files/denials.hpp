#pragma once

#include <mutex>
#include <set>
#include <vector>

#include "files/backend.hpp"
#include "kerf/kit/ignore_rules.hpp"

namespace kerf::host {

/// What no tool may touch even inside the roots: what --deny matches, and kerf's own files. A path is judged name by
/// name on the way down, so what is in a denied folder is never reached. Once set up, it is safe for all threads.
class Denials {
public:
    /// Throws Error if a pattern is malformed.
    void set_rules(const std::vector<std::string>& patterns, std::vector<Location> anchors);
    bool has_rules() const { return !rules_.empty(); }

    /// A local file or folder, under this name and its real one.
    void protect(const std::string& path);
    /// The same, but of a folder that holds an anchor, only the libraries in it.
    void protect_plugins(const std::string& folder);

    /// Rises when something more is protected.
    size_t revision() const;

    /// Whether something protected lies inside, or is to.
    bool protect_below(const Location& folder) const;
    /// Whether rules would lose their anchor if this moved.
    bool anchored_within(const Location& folder) const;

    /// The judge of one folder's entries.
    class InFolder {
    public:
        bool denies(std::string_view name, bool is_folder) const;
        /// Whether the rules deny one of the folders that `relative` passes through.
        bool denies_way_to(std::string_view relative) const;
        bool denies_nothing() const { return ways_.empty() && names_.empty() && !all_ && !libraries_; }

    private:
        friend class Denials;
        const kit::IgnoreRules* rules_ = nullptr;
        std::vector<std::string> ways_;   // from each anchor to the folder
        std::string toward_anchor_;       // in a folder above the anchor
        std::vector<std::string> names_;  // protected
        bool all_ = false;
        bool libraries_ = false;
    };
    InFolder in(const Location& folder) const;

private:
    kit::IgnoreRules rules_{""};
    std::vector<Location> anchors_;
    std::set<std::string> library_folders_;
    mutable std::mutex mutex_;
    std::set<std::string> protected_;
};

}  // namespace kerf::host
