#include "kerf/kit/path_filter.hpp"

#include <fmt/core.h>

#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/names.hpp"
#include "kerf/kit/utf8.hpp"

namespace kerf::kit {
namespace {

constexpr size_t max_bytes = 4096;
constexpr size_t max_rules = 64;

std::vector<std::string_view> split_rules(std::string_view pattern) {
    std::vector<std::string_view> rules;
    size_t start = 0;
    for (size_t at = 0; at < pattern.size(); ++at) {
        if (pattern[at] == '\\') {
            ++at;
        } else if (pattern[at] == '[') {
            at = std::min(pattern.find(']', at + 2), pattern.size());
        } else if (pattern[at] == '|') {
            rules.push_back(pattern.substr(start, at - start));
            start = at + 1;
        }
    }
    rules.push_back(pattern.substr(start));
    return rules;
}

}  // namespace

PathFilter::PathFilter(std::string_view pattern) {
    try {
        if (pattern.size() > max_bytes) throw Error("it is over the limit of 4096 bytes");
        if (pattern.find_first_of("\r\n") != std::string_view::npos) throw Error("it holds a line break");
        const auto rules = split_rules(pattern);
        if (rules.size() > max_rules) throw Error("it is over the limit of 64 rules");
        for (const std::string_view rule : rules) {
            if (rule.starts_with('#')) throw Error("a rule starts with #; write \\# for that character");
            rules_.push_back(GlobRule::parse(rule, Glob::Syntax::ripgrep));
            if (rules_.back().negated) continue;
            only_exclusions_ = false;
            const auto last = rules_.back().glob.last_byte();
            if (last) {
                last_bytes_.set(static_cast<unsigned char>(*last));
            } else {
                last_bytes_.set();
            }
        }
    } catch (const Error& fault) {
        throw Error(fmt::format("Bad glob \"{}\": {}. Send rules like *.c|src/**/*.{{h,hpp}}|!build/**",
                                abridged(pattern), fault.what()));
    }
}

const GlobRule* PathFilter::last_match(std::string_view shown_root, std::string_view relative, bool is_folder) const {
    const std::string_view name = last_name(relative);
    for (auto rule = rules_.rbegin(); rule != rules_.rend(); ++rule) {
        if (rule->matches(relative, name, is_folder)) return &*rule;
        if (!rule->anchored || shown_root == ".") continue;
        // A rule has lost its leading slash, so an absolute path does too.
        const std::string shown = join_path(shown_root.substr(shown_root.starts_with('/') ? 1 : 0), relative);
        if (rule->matches(shown, name, is_folder)) return &*rule;
    }
    return nullptr;
}

bool PathFilter::selects(std::string_view shown_root, std::string_view relative, bool is_folder) const {
    const GlobRule* rule = last_match(shown_root, relative, is_folder);
    return rule != nullptr ? !rule->negated : only_exclusions_;
}

bool PathFilter::prunes(std::string_view shown_root, std::string_view relative) const {
    const GlobRule* rule = last_match(shown_root, relative, true);
    return rule != nullptr && rule->negated;
}

}  // namespace kerf::kit
