#include "files/filesystem.hpp"

#include <algorithm>

#include "files/path_text.hpp"

namespace kerf::host {
namespace {

constexpr int max_symlinks = 40;
constexpr size_t max_names_to_compare = 20000;

/// The one routine that follows symlinks. The end of the path need not exist.
std::pair<Location, kerf_stat> follow(Location at, std::string_view path, bool keep_last) {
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
        at.path = kit::join_path(at.path, name);
        if (!stat || stat->kind != KERF_ABSENT) stat = at.stat();
        if (stat->kind != KERF_SYMLINK || (keep_last && ahead.empty())) continue;
        if (++symlinks > max_symlinks) throw Error("its symlinks form a loop");
        const std::string target = at.backend->read_link(at.path);
        at = at.parent();
        stat.reset();
        push(target);
    }
    return {at, stat ? *stat : at.stat()};
}

std::string shown_from(const Place& workdir, const std::string& full) {
    const auto below = kit::path_below(workdir.full, full);
    if (!below) return full;
    if (below->empty()) return ".";
    return std::string(*below == "~" || below->starts_with("~/") ? "./" : "").append(*below);
}

}  // namespace

Place Filesystem::start(const Settings& settings) {
    const Place top{{local_.get(), "/"}, "/", "/"};
    const std::string path = absolute_local_path(settings.path.empty() ? "." : settings.path);
    const Resolved first = resolve(top, kit::quote_name(path), 0);
    if (first.stat.kind != KERF_FOLDER) throw Error("--path " + printed(settings.path) + " is not a folder.");
    return {first.place.location, first.place.location.real_name(), "."};
}

Filesystem::Resolved Filesystem::resolve(const Place& workdir, std::string_view text, uint32_t flags) {
    const PathText parsed = PathText::parse(text);
    if (!parsed.scheme.empty())
        throw Error(fmt::format("No plugin for {}:// paths is installed.", parsed.scheme), KERF_UNSUPPORTED);
    const Location from = parsed.is_absolute() ? Location{local_.get(), "/"} : workdir.location;
    const auto [location, stat] =
        trying_to("reach", text, [&] { return follow(from, parsed.path, (flags & KERF_KEEP_SYMLINK) != 0); });

    // A name keeps its symlinks, as the user wrote it, unless a ".." makes that ambiguous.
    std::string full = parsed.is_absolute() ? "/" : workdir.full;
    const auto names = names_in(parsed.path);
    for (const std::string_view name : names) full = kit::join_path(full, name);
    if (std::find(names.begin(), names.end(), "..") != names.end()) full = location.real_name();

    Resolved resolved{{location, full, shown_from(workdir, full)}, stat};
    if (stat.kind == KERF_ABSENT && (flags & KERF_MUST_EXIST) != 0) report_missing(workdir, resolved.place);
    return resolved;
}

Place Filesystem::below(const Place& folder, std::string_view relative) const {
    const auto names = names_in(relative);
    if (relative.starts_with('/') || relative.find('\0') != std::string_view::npos ||
        std::find(names.begin(), names.end(), "..") != names.end()) {
        throw Error(printed(relative) + " is not a path below a folder.", KERF_DENIED);
    }
    return {{folder.location.backend, kit::join_path(folder.location.path, relative)},
            kit::join_path(folder.full, relative),
            kit::join_path(folder.shown, relative)};
}

std::optional<Place> Filesystem::parent(const Place& place) const {
    const Location above = place.location.parent();
    if (above == place.location) return std::nullopt;
    return Place{above, above.real_name(), above.real_name()};
}

void Filesystem::report_missing(const Place& workdir, const Place& missing) const {
    std::string advice;
    try {
        Place first_missing = missing;
        auto folder = parent(missing);
        for (; folder && folder->location.stat().kind == KERF_ABSENT; folder = parent(*folder)) first_missing = *folder;
        std::vector<std::string> names;
        folder.value()
            .location.backend->open_folder(folder->location.path)
            ->list([&](std::span<const kerf_entry> entries) {
                for (const kerf_entry& entry : entries) {
                    if (names.size() < max_names_to_compare) names.emplace_back(view(entry.name));
                }
            });
        const std::string_view wanted = kit::last_name(first_missing.location.path);
        if (const auto nearest = kit::nearest_name(wanted, names, std::max<size_t>(2, wanted.size() / 2))) {
            advice = fmt::format(" The nearest name is {}.",
                                 printed(shown_from(workdir, kit::join_path(folder->full, *nearest))));
        }
    } catch (const Error&) {
        advice.clear();  // the folder cannot be listed
    }
    if (advice.empty() && !missing.shown.starts_with('/'))
        advice = " Paths are relative to " + printed(workdir.full) + '.';
    throw Error(printed(missing.shown) + " does not exist." + advice, KERF_NOT_FOUND);
}

}  // namespace kerf::host
