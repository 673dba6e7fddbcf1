#include "kerf/kit/ignore_chain.hpp"

#include <vector>

#include "git_files.hpp"
#include "kerf/kit/ignore_rules.hpp"
#include "kerf/kit/names.hpp"

namespace kerf::kit {

struct IgnoreChain::Layer {
    static std::shared_ptr<const Layer> over(std::shared_ptr<const Layer> outer, std::string_view text,
                                             const Scope& scope) {
        IgnoreRules rules(text);
        if (rules.empty()) return outer;
        return std::make_shared<const Layer>(Layer{std::move(outer), std::move(rules), scope});
    }

    std::shared_ptr<const Layer> outer;
    IgnoreRules rules;
    Scope scope;
};

namespace {

bool has_entry(const Path& folder, std::string_view name) {
    try {
        return folder.below(name).kind() != KERF_ABSENT;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

IgnoreChain IgnoreChain::above(const Files& files, const Path& start) {
    IgnoreChain chain;
    chain.global_rules_ = std::make_shared<const std::string>(global_git_rules(files, start));
    chain.git_ = Layer::over(nullptr, *chain.global_rules_, {0, ""});

    std::vector<Path> ancestors;
    for (auto folder = start.parent(); folder; folder = folder->parent()) ancestors.push_back(*folder);
    for (auto folder = ancestors.rbegin(); folder != ancestors.rend(); ++folder) {
        const Scope scope{0, std::string(path_below(folder->real(), start.real()).value_or("")) + '/'};
        const RuleFiles present{has_entry(*folder, ".git"), has_entry(*folder, ".gitignore"),
                                has_entry(*folder, ".ignore")};
        chain = chain.with(files, *folder, scope, present);
    }
    return chain;
}

IgnoreChain IgnoreChain::entering(const Files& files, const Path& folder, std::string_view relative,
                                  RuleFiles present) const {
    return with(files, folder, {relative.empty() ? 0 : relative.size() + 1, ""}, present);
}

IgnoreChain IgnoreChain::with(const Files& files, const Path& folder, const Scope& scope, RuleFiles present) const {
    IgnoreChain chain = *this;
    if (present.git) {
        // A repository starts afresh: git rules from above it do not reach in.
        const std::string rules = repository_git_rules(files, folder, global_rules_ ? *global_rules_ : "");
        chain.git_ = Layer::over(nullptr, rules, scope);
    }
    if (present.gitignore) chain.git_ = Layer::over(chain.git_, read_rule_file(folder, ".gitignore"), scope);
    if (present.ignore) chain.own_ = Layer::over(chain.own_, read_rule_file(folder, ".ignore"), scope);
    return chain;
}

bool IgnoreChain::ignores(std::string_view relative, bool is_folder) const {
    for (const Layer* layer : {own_.get(), git_.get()}) {
        for (; layer != nullptr; layer = layer->outer.get()) {
            const Scope& scope = layer->scope;
            const auto verdict = scope.prefix.empty()
                                     ? layer->rules.ignores(relative.substr(scope.skip), is_folder)
                                     : layer->rules.ignores(scope.prefix + std::string(relative), is_folder);
            if (verdict) return *verdict;
        }
    }
    return false;
}

}  // namespace kerf::kit
