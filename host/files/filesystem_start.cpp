// From the settings to the roots, the denials and the first working directory.
#include "files/filesystem.hpp"
#include "files/path_text.hpp"

namespace kerf::host {
namespace {

/// A folder from the command line, where a relative path starts from the process's own directory.
PathText folder_argument(const std::string& text) {
    PathText path = PathText::parse(text);
    if (path.scheme.empty()) path.path = absolute_local_path(text);
    return path;
}

std::string virtual_name(const std::string& option, std::string_view name) {
    std::string full = "/";
    for (const std::string_view part : names_in(name)) {
        if (part == "..") throw Error(fmt::format("{}: the name {} cannot hold \"..\".", option, printed(name)));
        full = kit::join_path(full, part);
    }
    return full;
}

template <class Find>
auto for_option(const std::string& option, std::string_view value, Find find) {
    try {
        return find();
    } catch (const Error& failure) {
        const std::string_view reason = failure.what();
        throw Error(fmt::format("{} {}: {}{}", option, printed(value), reason, reason.ends_with('.') ? "" : "."));
    }
}

}  // namespace

Root Filesystem::find_root(const std::string& option, std::string name, const std::string& folder, bool writable) {
    return for_option(option, folder, [&] {
        const Location given = locate(folder_argument(folder));
        const auto remember = [&](const Location& step, bool, const See& see) {
            return approaches_[step.real_name()] = see();
        };
        const Location location = follow({given.backend, "/"}, given.path, false, remember).first;
        if (location.stat().kind != KERF_FOLDER) throw Error("it is not a folder");
        return Root{name.empty() ? location.full_name() : name, location, writable && !settings_.read_only};
    });
}

Place Filesystem::find_first_workdir() {
    Place top = roots_.all().empty()  ? Place{{local_.get(), "/"}, "/", "."}
                : roots_.are_mounts() ? as_workdir(find_virtual("/", false).place)
                                      : Place{roots_.all()[0].location, roots_.all()[0].name, "."};
    if (settings_.path.empty() && !roots_.all().empty()) return top;
    const std::string text = settings_.path.empty() ? "." : settings_.path;
    return for_option("--path", text, [&] {
        std::vector readings{folder_argument(text)};
        // Under mounts a path is virtual first. Under a root it is a shell's first, and then the root's.
        if (!roots_.all().empty())
            readings.insert(roots_.are_mounts() ? readings.begin() : readings.end(), PathText::parse(text));
        std::string reason = "it is not a folder";
        for (const PathText& reading : readings) {
            Resolved found{};
            reason = failure_of([&] { found = find(top, reading, 0); }).value_or(reason);
            if (found.stat.kind == KERF_FOLDER) return as_workdir(found.place);
        }
        throw Error(reason);
    });
}

Place Filesystem::start() {
    std::vector<Root> roots;
    if (!settings_.root.empty()) roots.push_back(find_root("--root", "", settings_.root, true));
    for (const auto& [name, folder] : settings_.mounts)
        roots.push_back(find_root("--mount", virtual_name("--mount", name), folder, true));
    for (const auto& [name, folder] : settings_.read_only_mounts)
        roots.push_back(find_root("--mount-ro", virtual_name("--mount-ro", name), folder, false));
    roots_ = Roots(std::move(roots), settings_.has_mounts());

    std::vector<Location> anchors;
    for (const Root& root : roots_.all()) anchors.push_back(root.location);
    for (const Location& root : anchors) root.backend->confine_to(root.path);
    if (anchors.empty()) anchors.push_back(find_first_workdir().location);
    denials_.set_rules(settings_.denied, std::move(anchors));
    return find_first_workdir();
}

}  // namespace kerf::host
