#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "kerf/cpp/files.hpp"

namespace kerf::kit {

/// Which of the entries that bear on ignoring a folder has. Taken from its listing, so that no open() is wasted.
struct RuleFiles {
    /// For a folder whose listing is not at hand.
    static RuleFiles in(const Path& folder);

    bool git = false;
    bool gitignore = false;
    bool ignore = false;

    void notice(std::string_view name) {
        if (!name.starts_with('.')) return;
        git = git || name == ".git";
        gitignore = gitignore || name == ".gitignore";
        ignore = ignore || name == ".ignore";
    }
};

/// The ignore rules in force in one folder of a walk. Immutable, cheap to copy, and shared between threads.
class IgnoreChain {
public:
    /// No rules.
    IgnoreChain() = default;

    /// The rules that reach `start` from outside: the user's global file, and those of the folders above.
    static IgnoreChain above(const Files& files, const Path& start);

    /// With the rules of `folder`, which is at `relative` below the start.
    IgnoreChain entering(const Files& files, const Path& folder, std::string_view relative, RuleFiles present) const;

    bool ignores(std::string_view relative, bool is_folder) const;

    /// The same for two chains with the same rules from the same folders, wherever their walks started. 0 for no rules.
    uint64_t digest() const;

private:
    struct Layer;
    struct Scope {
        size_t skip;         // how much of a relative path leads to the rules' folder
        std::string prefix;  // or the way from the rules' folder down to the start
    };

    IgnoreChain with(const Files& files, const Path& folder, const Scope& scope, RuleFiles present) const;

    std::shared_ptr<const Layer> git_;
    std::shared_ptr<const Layer> own_;  // .ignore files, which win over git's and reach into nested repositories
    std::shared_ptr<const std::string> global_rules_;
};

}  // namespace kerf::kit
