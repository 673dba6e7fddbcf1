#include "files/follow.hpp"

#include <map>

#include "files/path_text.hpp"
#include "kerf/cpp/boundary.hpp"

namespace kerf::host {
namespace {

constexpr int max_symlinks = 40;
constexpr size_t max_steps_at_once = 32;

/// Saves a slow backend a round trip for each name. What it learns beyond a symlink is never asked for, since no step
/// has a symlink in its path.
class Foresight {
public:
    /// `ahead` has the next name last.
    Sight see(const Location& step, const std::vector<std::string>& ahead) {
        Sight sight{step.is_slow() ? foreseen(step, ahead) : step.stat()};
        if (sight.stat.kind == KERF_SYMLINK) sight.target = step.backend->read_link(step.path);
        return sight;
    }

private:
    kerf_stat foreseen(const Location& step, const std::vector<std::string>& ahead) {
        if (const auto found = stats_.find(step.path); found != stats_.end()) return found->second;
        std::vector paths{step.path};
        for (auto name = ahead.rbegin(); name != ahead.rend() && *name != ".." && paths.size() < max_steps_at_once;
             ++name)
            paths.push_back(kit::join_path(paths.back(), *name));
        const std::vector<kerf_stat> stats = step.backend->stat_ahead(paths);
        for (size_t index = 0; index < stats.size(); ++index) stats_.emplace(paths[index], stats[index]);
        return stats.front();
    }

    std::map<std::string, kerf_stat> stats_;
};

}  // namespace

std::pair<Location, std::optional<kerf_stat>> follow(Location from, std::string_view path, bool keep_last,
                                                     const Look& look) {
    Location at = std::move(from);
    std::vector<std::string> ahead;
    const auto push = [&](std::string_view more) {
        const auto names = names_in(more);
        ahead.insert(ahead.end(), names.rbegin(), names.rend());
        if (more.starts_with('/')) at.path = "/";
    };
    push(path);
    std::optional<kerf_stat> stat;
    Foresight foresight;
    const See see = [&] {
        const bool in_missing_folder = stat && stat->kind == KERF_ABSENT;
        return in_missing_folder ? Sight{sized<kerf_stat>()} : foresight.see(at, ahead);
    };
    for (int symlinks = 0; !ahead.empty();) {
        const std::string name = std::move(ahead.back());
        ahead.pop_back();
        if (stat && stat->kind != KERF_FOLDER && stat->kind != KERF_ABSENT)
            throw Error("part of it is not a folder", KERF_NOT_FOUND);
        if (name == "..") {
            at = at.parent();
            stat.reset();
            continue;
        }
        at = at.below(name);
        const Sight sight = look(at, ahead.empty(), see);
        stat = sight.stat;
        if (stat->kind != KERF_SYMLINK || (keep_last && ahead.empty())) continue;
        if (++symlinks > max_symlinks) throw Error("its symlinks form a loop");
        at = at.parent();
        stat.reset();
        push(sight.target);
    }
    return {at, stat};
}

void require_no_symlinks(const Location& folder, std::span<const std::string_view> names) {
    std::vector paths{folder.path};
    for (const std::string_view name : names.first(names.size() - 1))
        paths.push_back(kit::join_path(paths.back(), name));
    for (std::span rest(paths); !rest.empty();) {
        for (const kerf_stat& stat : folder.backend->stat_ahead(rest)) {
            if (stat.kind == KERF_SYMLINK) throw Error("a symlink has taken the place of part of its path");
            rest = rest.subspan(1);
        }
    }
}

}  // namespace kerf::host
