#include "files/denials.hpp"

#include <filesystem>

#include "files/place.hpp"

namespace kerf::host {
namespace {

namespace fs = std::filesystem;

std::string real_path(const fs::path& path) {
    std::error_code unreadable;
    const fs::path real = fs::weakly_canonical(path, unreadable);
    std::string text = unreadable ? path.lexically_normal() : real;
    if (text.size() > 1 && text.ends_with('/')) text.pop_back();
    return text;
}

bool is_local(const Location& location) { return location.backend->origin().empty(); }

}  // namespace

void Denials::set_rules(const std::vector<std::string>& patterns, std::vector<Location> anchors) {
    std::string text;
    for (const std::string& pattern : patterns) {
        // In a rule file these would quietly match nothing.
        try {
            if (pattern.starts_with('#') || pattern.find_first_of("\r\n") != std::string::npos)
                throw Error("it starts with # or has a line break");
            kit::GlobRule::parse(pattern, kit::Glob::Syntax::git);
        } catch (const Error& fault) {
            throw Error(fmt::format("--deny {} is no gitignore pattern: {}.", printed(pattern), fault.what()));
        }
        text += (pattern.starts_with("./") ? pattern.substr(1) : pattern) + '\n';
    }
    rules_ = kit::IgnoreRules(text);
    anchors_ = std::move(anchors);
}

void Denials::protect(const std::string& path) {
    const std::string real = real_path(path);
    const std::lock_guard lock(mutex_);
    protected_.insert(real);
    // A symlink on the way could be swapped, to lead kerf to another file at its next start.
    std::error_code unreadable;
    if (fs::is_symlink(path, unreadable))
        protected_.insert(kit::join_path(real_path(fs::path(path).parent_path()), kit::last_name(path)));
}

void Denials::protect_plugins(const std::string& folder) {
    const std::string real = real_path(folder);
    const auto is_within = [&](const Location& anchor) {
        return is_local(anchor) && kit::path_below(real, anchor.path);
    };
    if (std::none_of(anchors_.begin(), anchors_.end(), is_within)) return protect(folder);
    library_folders_.insert(real);
}

size_t Denials::revision() const {
    const std::lock_guard lock(mutex_);
    return protected_.size();
}

bool Denials::protect_below(const Location& folder) const {
    const std::lock_guard lock(mutex_);
    const auto is_below = [&](const std::string& path) { return kit::path_below(folder.path, path).has_value(); };
    return is_local(folder) && (std::any_of(protected_.begin(), protected_.end(), is_below) ||
                                std::any_of(library_folders_.begin(), library_folders_.end(), is_below));
}

bool Denials::anchored_within(const Location& folder) const {
    return has_rules() &&
           std::any_of(anchors_.begin(), anchors_.end(), [&](const auto& at) { return folder.holds(at); });
}

Denials::InFolder Denials::in(const Location& folder) const {
    InFolder judge;
    judge.rules_ = &rules_;
    for (const Location& anchor : anchors_) {
        if (has_rules() && anchor.holds(folder))
            judge.ways_.emplace_back(kit::path_below(anchor.path, folder.path).value());
    }
    // Without roots there are files outside the anchor. Rules without a slash hold for them too.
    if (has_rules() && judge.ways_.empty()) {
        judge.ways_.emplace_back("..");
        const std::string_view down = kit::path_below(folder.path, anchors_.front().path).value_or("");
        judge.toward_anchor_ = down.substr(0, down.find('/'));
    }
    if (!is_local(folder)) return judge;
    judge.libraries_ = library_folders_.contains(folder.path);
    const std::lock_guard lock(mutex_);
    for (const std::string& path : protected_) {
        const auto below = kit::path_below(folder.path, path);
        if (below && below->find('/') == std::string_view::npos) judge.names_.emplace_back(*below);
        judge.all_ = judge.all_ || path == folder.path;
    }
    return judge;
}

bool Denials::InFolder::denies_way_to(std::string_view relative) const {
    for (const std::string& way : ways_) {
        const std::string path = kit::join_path(way, relative);
        for (size_t end = path.size() - relative.size(); (end = path.find('/', end + 1)) != std::string::npos;) {
            if (rules_->ignores(std::string_view(path).substr(0, end), true).value_or(false)) return true;
        }
    }
    return false;
}

bool Denials::InFolder::denies(std::string_view name, bool is_folder) const {
    if (all_ || (libraries_ && name.ends_with(".so"))) return true;
    if (std::find(names_.begin(), names_.end(), name) != names_.end()) return true;
    return name != toward_anchor_ && std::any_of(ways_.begin(), ways_.end(), [&](const std::string& way) {
               return rules_->ignores(kit::join_path(way, name), is_folder).value_or(false);
           });
}

}  // namespace kerf::host
