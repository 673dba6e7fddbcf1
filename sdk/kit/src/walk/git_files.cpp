#include "git_files.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "kerf/kit/ascii.hpp"
#include "kerf/kit/lines.hpp"
#include "kerf/kit/names.hpp"
#include "kerf/kit/utf8.hpp"

namespace kerf::kit {
namespace {

constexpr size_t max_rule_bytes = 8 << 20;
constexpr int max_include_depth = 4;

std::string read_if_possible(const Files& files, const std::string& path) {
    try {
        const Path file = files.resolve(quote_name(path), KERF_REAL_NAME);
        return file.kind() == KERF_FILE ? std::string(without_bom(file.open().read_up_to(max_rule_bytes))) : "";
    } catch (const Error&) {
        return "";
    }
}

std::string config_value(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('"')) return std::string(text.substr(1, text.find('"', 1) - 1));
    return std::string(trimmed(text.substr(0, text.find_first_of("#;"))));
}

/// Reads the files that a machine's git configuration names.
class GitConfig {
public:
    GitConfig(const Files& files, const Path& place) : files_(files), origin_(place.machine()) {}

    /// `path` as git means it when it stands in a file of `folder`.
    std::string locate(std::string_view folder, const std::string& path) const {
        if (path.starts_with("~/")) return origin_.empty() ? path : origin_ + '/' + path;
        return path.starts_with('/') ? origin_ + path : join_path(folder, path);
    }

    std::string user_folder() const {
        const char* chosen = origin_.empty() ? std::getenv("XDG_CONFIG_HOME") : nullptr;
        return chosen != nullptr && *chosen == '/' ? std::string(chosen) + "/git" : locate("", "~/.config/git");
    }

    /// Updates `setting` with core.excludesFile from a configuration file.
    void find_excludes_file(const std::string& config, std::string& setting, int depth = 0) const {
        const std::string text = read_if_possible(files_, config);
        std::string section;
        for (std::string_view line : split_lines(text)) {
            line = trimmed(line);
            if (const size_t close = line.find(']'); line.starts_with('[') && close != std::string_view::npos) {
                section = lower_case(line.substr(1, close - 1));
                line.remove_prefix(close + 1);
            }
            const size_t equals = line.find('=');
            if (equals == std::string_view::npos) continue;
            const std::string key = section + '.' + lower_case(trimmed(line.substr(0, equals)));
            const std::string value = config_value(line.substr(equals + 1));
            if (key == "core.excludesfile") setting = value;
            if (key == "include.path" && depth < max_include_depth) {
                find_excludes_file(locate(config.substr(0, config.rfind('/')), value), setting, depth + 1);
            }
        }
    }

private:
    const Files& files_;
    std::string origin_;  // of a remote machine's URLs
};

}  // namespace

std::string read_rule_file(const Path& folder, std::string_view name) {
    try {
        return folder.open(name).read_up_to(max_rule_bytes);
    } catch (const Error&) {
        return "";
    }
}

std::string global_git_rules(const Files& files, const Path& start) {
    const GitConfig config(files, start);
    std::string setting;
    config.find_excludes_file(config.user_folder() + "/config", setting);
    config.find_excludes_file(config.locate("", "~/.gitconfig"), setting);
    return read_if_possible(files,
                            setting.empty() ? config.user_folder() + "/ignore" : config.locate(start.real(), setting));
}

std::string repository_git_rules(const Files& files, const Path& top, const std::string& global) {
    const GitConfig config(files, top);
    std::string folder = join_path(top.real(), ".git");
    // In a linked work tree or a submodule, .git is a file that points at the real folder.
    constexpr std::string_view pointer = "gitdir:";
    if (const std::string link = read_if_possible(files, folder); link.starts_with(pointer)) {
        folder = config.locate(top.real(), std::string(trimmed(std::string_view(link).substr(pointer.size()))));
        const std::string common(trimmed(read_if_possible(files, folder + "/commondir")));
        if (!common.empty()) folder = config.locate(folder, common);
    }
    std::string setting;
    config.find_excludes_file(folder + "/config", setting);
    return (setting.empty() ? global : read_if_possible(files, config.locate(top.real(), setting))) + '\n' +
           read_if_possible(files, folder + "/info/exclude");
}

}  // namespace kerf::kit
