#include "kerf/kit/ignore_chain.hpp"

#include <xxhash.h>

#include <bit>
#include <vector>

#include "git_files.hpp"
#include "kerf/kit/ignore_rules.hpp"
#include "kerf/kit/names.hpp"

namespace kerf::kit {

namespace {

uint64_t digest_after(uint64_t earlier, std::string_view text) {
    return XXH3_64bits_withSeed(text.data(), text.size(), earlier);
}

bool has_entry(const Path& folder, std::string_view name) {
    try {
        return folder.below(name).kind() != KERF_ABSENT;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

RuleFiles RuleFiles::in(const Path& folder) {
    return {has_entry(folder, ".git"), has_entry(folder, ".gitignore"), has_entry(folder, ".ignore")};
}

struct IgnoreChain::Layer {
    static std::shared_ptr<const Layer> over(std::shared_ptr<const Layer> outer, std::string_view text,
                                             const Path& folder, const Scope& scope) {
        IgnoreRules rules(text);
        if (rules.empty()) return outer;
        const uint64_t digest = digest_after(digest_after(outer ? outer->digest : 0, folder.real()), text);
        return std::make_shared<const Layer>(Layer{std::move(outer), std::move(rules), scope, digest});
    }

    std::shared_ptr<const Layer> outer;
    IgnoreRules rules;
    Scope scope;
    uint64_t digest;
};

IgnoreChain IgnoreChain::above(const Files& files, const Path& start) {
    IgnoreChain chain;
    chain.global_rules_ = std::make_shared<const std::string>(global_git_rules(files, start));
    chain.git_ = Layer::over(nullptr, *chain.global_rules_, start, {0, ""});

    std::vector<Path> ancestors;
    for (auto folder = start.parent(); folder; folder = folder->parent()) ancestors.push_back(*folder);
    for (auto folder = ancestors.rbegin(); folder != ancestors.rend(); ++folder) {
        const Scope scope{0, std::string(path_below(folder->real(), start.real()).value_or("")) + '/'};
        chain = chain.with(files, *folder, scope, RuleFiles::in(*folder));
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
        chain.git_ = Layer::over(nullptr, rules, folder, scope);
    }
    if (present.gitignore) chain.git_ = Layer::over(chain.git_, read_rule_file(folder, ".gitignore"), folder, scope);
    if (present.ignore) chain.own_ = Layer::over(chain.own_, read_rule_file(folder, ".ignore"), folder, scope);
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

uint64_t IgnoreChain::digest() const {
    const uint64_t layers = (git_ ? git_->digest : 0) ^ (own_ ? std::rotl(own_->digest, 1) : 0);
    // The global rules count even where they are not in force, since a repository further down takes them up.
    return global_rules_ && !global_rules_->empty() ? digest_after(layers, *global_rules_) : layers;
}

}  // namespace kerf::kit
