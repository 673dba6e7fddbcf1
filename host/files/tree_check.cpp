#include "files/tree_check.hpp"

namespace kerf::host {
namespace {

[[noreturn]] void refuse(const Place& place, std::string_view reason) {
    throw Error(fmt::format("{} {}.", printed(place.shown), reason), KERF_DENIED);
}

void require_no_root_within(Filesystem& files, const Place& place) {
    if (files.roots().lie_within(place) || files.denials().anchored_within(place.location))
        refuse(place, "is or holds one of this server's root folders, which stay where they are");
}

void search_for_denied(Filesystem& files, const Place& from, const Place* to, const std::function<void()>& keep_going) {
    struct Pair {
        Place source;
        std::optional<Location> target;
    };
    std::vector<Pair> pending{{from, to != nullptr ? std::optional(to->location) : std::nullopt}};
    while (!pending.empty()) {
        keep_going();
        const Pair pair = std::move(pending.back());
        pending.pop_back();
        const Location& source = pair.source.location;
        const auto here = files.denials().in(source);
        const auto there = pair.target ? files.denials().in(*pair.target) : Denials::InFolder();
        auto folders = files.roots().mounts_in(pair.source.full);
        bool holds_denied = false;
        bool would_be_denied = false;
        trying_to("list", pair.source.shown, [&] {
            source.backend->open_folder(source.path)->list([&](std::span<const kerf_entry> entries) {
                for (const kerf_entry& entry : entries) {
                    holds_denied = holds_denied || here.denies(view(entry.name), entry.kind == KERF_FOLDER);
                    would_be_denied = would_be_denied || there.denies(view(entry.name), entry.kind == KERF_FOLDER);
                    if (entry.kind == KERF_FOLDER) folders.emplace(view(entry.name));
                }
            });
        });
        if (holds_denied) refuse(from, "holds a path that this server denies access to");
        if (would_be_denied) refuse(*to, "would hold a path that this server denies access to");
        for (const std::string& name : folders) {
            pending.push_back({files.entry_of(pair.source, name),
                               pair.target ? std::optional(pair.target->below(name)) : std::nullopt});
        }
    }
}

}  // namespace

void check_tree(Filesystem& files, const Place& from, const Place* to, bool removes,
                const std::function<void()>& keep_going) {
    const bool is_folder = stat_of(from).kind == KERF_FOLDER;
    if (removes) {
        require_no_root_within(files, from);
        files.require_writable(from);
    }
    if (to != nullptr) {
        require_no_root_within(files, *to);
        files.require_writable(*to, is_folder);
        if (files.denials().protect_below(to->location))
            refuse(*to, "is on the way to files that this server denies access to");
    }
    const bool may_hold_denied = files.denials().has_rules() || files.denials().protect_below(from.location) ||
                                 !files.roots().mounts_in(from.full).empty();
    if (is_folder && may_hold_denied) search_for_denied(files, from, to, keep_going);
}

}  // namespace kerf::host
