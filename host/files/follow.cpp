#include "files/follow.hpp"

#include "files/path_text.hpp"
#include "kerf/cpp/boundary.hpp"

namespace kerf::host {
namespace {

constexpr int max_symlinks = 40;

}  // namespace

Sight look_at(const Location& location, bool folder_exists) {
    Sight sight{folder_exists ? location.stat() : sized<kerf_stat>()};
    if (sight.stat.kind == KERF_SYMLINK) sight.target = location.backend->read_link(location.path);
    return sight;
}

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
        const Sight sight = look(at, !stat || stat->kind != KERF_ABSENT, ahead.empty());
        stat = sight.stat;
        if (stat->kind != KERF_SYMLINK || (keep_last && ahead.empty())) continue;
        if (++symlinks > max_symlinks) throw Error("its symlinks form a loop");
        at = at.parent();
        stat.reset();
        push(sight.target);
    }
    return {at, stat};
}

}  // namespace kerf::host
