#include "files/filesystem.hpp"

#include "files/path_text.hpp"

namespace kerf::host {
namespace {

constexpr size_t max_names_to_compare = 20000;

std::string shown_from(const Place& workdir, const std::string& full) {
    const auto below = kit::path_below(workdir.full, full);
    if (!below) return full;
    if (below->empty()) return ".";
    return std::string(*below == "~" || below->starts_with("~/") ? "./" : "").append(*below);
}

bool goes_up(const std::vector<std::string_view>& names) {
    return std::find(names.begin(), names.end(), "..") != names.end();
}

/// Applies ".." to the names alone. Nothing if that leaves the top.
std::optional<std::string> joined(std::string full, const std::vector<std::string_view>& names) {
    for (const std::string_view name : names) {
        if (name == ".." && full == "/") return std::nullopt;
        full = name == ".." ? full.substr(0, std::max<size_t>(full.rfind('/'), 1)) : kit::join_path(full, name);
    }
    return full;
}

}  // namespace

Error denied_error() { return Error("this server denies access to it", KERF_DENIED); }

void Filesystem::refuse_outside() const { throw Error("it is out of bounds. " + roots_.reminder(), KERF_DENIED); }

Location Filesystem::locate(const PathText& path) {
    if (path.scheme.empty()) return {local_.get(), path.path};
    // Even to look a name up could run a command or reach the network.
    if (!roots_.all().empty() && !remotes_.knows(path)) refuse_outside();
    return remotes_.locate(path);
}

Sight Filesystem::look_within_policy(const Location& location, bool is_last, const See& see) const {
    // Nothing outside is looked at, so neither an error nor its timing can tell what is there.
    if (!roots_.contain(location)) {
        const auto known = approaches_.find(location.real_name());
        if (known == approaches_.end()) refuse_outside();
        return known->second;
    }
    Sight sight = see();
    const Location folder = location.parent();
    if (settings_.is_restricted() && roots_.contain(folder) &&
        denials_.in(folder).denies(kit::last_name(location.path), !is_last || sight.stat.kind == KERF_FOLDER)) {
        throw denied_error();
    }
    return sight;
}

Filesystem::Resolved Filesystem::find_real(const Location& from, std::string_view path, bool keep_last) {
    remotes_.settle(*from.backend);
    const auto [location, stat] = follow(from, path, keep_last, std::bind_front(&Filesystem::look_within_policy, this));
    if (!roots_.contain(location)) refuse_outside();
    return {{location, roots_.name_of(location), ""}, stat ? *stat : location.stat()};
}

Filesystem::Resolved Filesystem::find_virtual(const std::string& full, bool keep_last) {
    const Root* mount = roots_.mount_of(full);
    const bool leads_to_mounts = !roots_.mounts_in(full).empty();
    if (mount == nullptr && !leads_to_mounts) refuse_outside();
    if (mount != nullptr) {
        Resolved found =
            find_real(mount->location, kit::path_below(mount->name, full).value(), keep_last || leads_to_mounts);
        found.place.full = full;
        if (!leads_to_mounts || found.stat.kind == KERF_FOLDER) return found;
    }
    return {{{&mount_parents_, full}, full, ""}, mount_parents_.stat(full)};
}

Filesystem::Resolved Filesystem::find(const Place& workdir, const PathText& path, uint32_t flags) {
    const bool keep_last = (flags & KERF_KEEP_SYMLINK) != 0;
    const auto names = names_in(path.path);
    const Location absolute = path.is_absolute() ? locate(path) : Location{};
    const auto find_absolute = [&] { return find_real({absolute.backend, "/"}, absolute.path, keep_last); };
    if (!roots_.are_mounts()) {
        Resolved found = path.is_absolute() ? find_absolute() : find_real(workdir.location, path.path, keep_last);
        // A name keeps its symlinks, as the user wrote it, unless a ".." makes that ambiguous.
        if (goes_up(names)) return found;
        found.place.full = path.is_absolute()
                               ? Location{absolute.backend, *joined("/", names_in(absolute.path))}.full_name()
                               : *joined(workdir.full, names);
        return found;
    }
    if (!path.scheme.empty() || (flags & KERF_REAL_NAME) != 0) return find_absolute();
    const auto full = joined(path.is_absolute() ? "/" : workdir.full, names);
    if (!full) refuse_outside();
    if (!path.is_absolute()) return find_virtual(*full, keep_last);
    if (roots_.mount_of(*full) == nullptr && roots_.mounts_in(*full).empty()) return find_absolute();
    // It reads both ways. The virtual one counts, unless there is nothing there and the real one is inside.
    Resolved found = find_virtual(*full, keep_last);
    if (found.stat.kind == KERF_ABSENT) guarded(nullptr, [&] { found = find_absolute(); });
    return found;
}

Filesystem::Resolved Filesystem::resolve(const Place& workdir, std::string_view text, uint32_t flags) {
    const PathText path = PathText::parse(text);
    Resolved found = trying_to("reach", text, [&] { return find(workdir, path, flags); });
    found.place.shown = shown_from(workdir, found.place.full);
    if (found.stat.kind == KERF_ABSENT && (flags & KERF_MUST_EXIST) != 0) report_missing(workdir, found.place);
    return found;
}

Place Filesystem::entry_of(const Place& folder, std::string_view name) {
    Place entry{folder.location.below(name), kit::join_path(folder.full, name), kit::join_path(folder.shown, name)};
    if (roots_.mounts_in(folder.full).contains(name)) entry.location = find_virtual(entry.full, true).place.location;
    return entry;
}

Place Filesystem::below(const Place& folder, std::string_view relative) {
    const auto names = names_in(relative);
    if (relative.starts_with('/') || relative.find('\0') != std::string_view::npos || goes_up(names))
        throw Error(printed(relative) + " is not a path below a folder.", KERF_DENIED);
    if (names.empty()) return folder;
    const auto require_allowed = [](const Denials::InFolder& judge, std::string_view way, const Place& place,
                                    bool is_last) {
        const bool as_folder = judge.denies(way, true);
        const bool differs =
            is_last && as_folder != judge.denies(way, false) && place.location.stat().kind != KERF_FOLDER;
        if (as_folder != differs || judge.denies_way_to(way))
            trying_to("reach", place.shown, [] { throw denied_error(); });
    };

    // Name by name while a mount, an anchor or a protected file may lie ahead.
    Place at = folder;
    auto name = names.begin();
    for (; name != names.end(); ++name) {
        const Location from = at.location;
        if (roots_.mounts_in(at.full).empty() && !denials_.protect_below(from) &&
            !denials_.anchored_within(from.below(*name)))
            break;
        at = entry_of(at, *name);
        if (at.location == from.below(*name)) require_allowed(denials_.in(from), *name, at, name + 1 == names.end());
    }

    // The rest in one go, which keeps a walk of a deep tree quick.
    std::string rest;
    for (auto next = name; next != names.end(); ++next) rest.append(rest.empty() ? "" : "/").append(*next);
    Place place{at.location.below(rest), kit::join_path(at.full, rest), kit::join_path(at.shown, rest)};
    // On this machine the kernel sees to it. Another one follows whatever it meets.
    if (settings_.is_restricted() && at.location.is_slow() && !rest.empty())
        trying_to("reach", place.shown, [&] { require_no_symlinks(at.location, {name, names.end()}); });
    if (denials_.has_rules() && !rest.empty()) require_allowed(denials_.in(at.location), rest, place, true);
    return place;
}

std::optional<Place> Filesystem::parent(const Place& place) const {
    const Location above = place.location.parent();
    if (above == place.location || roots_.include(place.location) || !roots_.contain(above)) return std::nullopt;
    return Place{above, roots_.name_of(above), roots_.name_of(above)};
}

Place Filesystem::as_workdir(const Place& folder) const {
    return {folder.location, roots_.are_mounts() ? folder.full : folder.location.full_name(), "."};
}

void Filesystem::list(const Place& place, Folder& folder, const Folder::Receiver& receive) const {
    if (!settings_.is_restricted()) return folder.list(receive);
    const auto mounts = roots_.mounts_in(place.full);
    const Denials::InFolder judge = denials_.in(place.location);
    if (mounts.empty() && judge.denies_nothing()) return folder.list(receive);

    std::vector<kerf_entry> seen;
    folder.list([&](std::span<const kerf_entry> entries) {
        seen.clear();
        std::copy_if(entries.begin(), entries.end(), std::back_inserter(seen), [&](const kerf_entry& entry) {
            return !mounts.contains(view(entry.name)) && !judge.denies(view(entry.name), entry.kind == KERF_FOLDER);
        });
        receive(seen);
    });
    seen.clear();
    for (const std::string& name : mounts)
        seen.push_back({sizeof(kerf_entry), KERF_FOLDER, borrow(name), -1, KERF_ENTRY_MOUNT});
    receive(seen);
}

kerf_traits Filesystem::traits(const Place& place) const {
    kerf_traits traits = place.location.backend->traits();
    for (const Root& root : roots_.all()) {
        if (!roots_.are_mounts() || !kit::path_below(place.full, root.name)) continue;
        const kerf_traits within = root.location.backend->traits();
        traits.slow |= within.slow;
        traits.concurrency = std::max(traits.concurrency, within.concurrency);
    }
    return traits;
}

void Filesystem::require_writable(const Place& place, bool as_folder) const {
    trying_to("change", place.shown, [&] {
        if (settings_.read_only) throw Error("this server is read-only", KERF_DENIED);
        if (!roots_.allow_writing(place)) throw Error("it is read-only. " + roots_.reminder(), KERF_DENIED);
        // A missing path was judged as a file.
        if (as_folder && denials_.has_rules() && !place.is_temporary &&
            denials_.in(place.location.parent()).denies(kit::last_name(place.location.path), true)) {
            throw denied_error();
        }
    });
}

void Filesystem::report_missing(const Place& workdir, const Place& missing) const {
    std::string advice;
    // Where the folder cannot be listed, there is no advice.
    guarded(nullptr, [&] {
        Place first_missing = missing;
        auto folder = parent(missing);
        for (; folder && folder->location.stat().kind == KERF_ABSENT; folder = parent(*folder)) first_missing = *folder;
        std::vector<std::string> names;
        const Location& location = folder.value().location;
        list(*folder, *location.backend->open_folder(location.path), [&](std::span<const kerf_entry> entries) {
            for (const kerf_entry& entry : entries) {
                if (names.size() < max_names_to_compare) names.emplace_back(view(entry.name));
            }
        });
        const std::string_view wanted = kit::last_name(first_missing.location.path);
        if (const auto nearest = kit::nearest_name(wanted, names, std::max<size_t>(2, wanted.size() / 2)))
            advice = fmt::format(" The nearest name is {}.",
                                 printed(shown_from(workdir, kit::join_path(folder->full, *nearest))));
    });
    if (advice.empty() && !missing.shown.starts_with('/'))
        advice = " Paths are relative to " + printed(workdir.full) + '.';
    throw Error(printed(missing.shown) + " does not exist." + advice, KERF_NOT_FOUND);
}

}  // namespace kerf::host
