#include "regex_needs.hpp"

#include <algorithm>

#include "literal_finder.hpp"

namespace kerf::kit {
namespace {

constexpr size_t max_alternatives = 24;

class Gatherer {
public:
    explicit Gatherer(bool caseless) : caseless_(caseless) {}

    std::vector<AnyOf> needs_of(const RegexNode& node) && {
        add(node);
        end_run();
        return std::move(needs_);
    }

private:
    void end_run() {
        if (!run_.empty()) needs_.push_back({run_.substr(0, LiteralFinder::longest_needle)});
        run_.clear();
    }

    bool is_fixed(std::string_view character) const {
        return character != "\r" && character != "\n" && (!caseless_ || character.size() == 1);
    }

    void add(const RegexNode& node) {
        if (node.kind == RegexNode::sequence) {
            for (const RegexNode& part : node.parts) add(part);
        } else if (node.kind == RegexNode::character && is_fixed(node.text)) {
            run_ += node.text;
        } else {
            if (node.kind == RegexNode::repeat && node.least > 0) add(node.parts[0]);
            end_run();
            if (node.kind == RegexNode::choice) add_one_of(node.parts);
        }
    }

    void add_one_of(const std::vector<RegexNode>& branches) {
        AnyOf either;
        for (const RegexNode& branch : branches) {
            const std::vector<AnyOf> needs = Gatherer(caseless_).needs_of(branch);
            const AnyOf* best = most_selective(needs);
            if (best == nullptr) return;
            either.insert(either.end(), best->begin(), best->end());
        }
        if (either.size() <= max_alternatives) needs_.push_back(std::move(either));
    }

    bool caseless_;
    std::string run_;  // the fixed characters that lead up to here
    std::vector<AnyOf> needs_;
};

}  // namespace

Needs needs_of(const RegexTree& regex) { return {Gatherer(regex.caseless).needs_of(regex.top), regex.caseless}; }

size_t shortest_of(const AnyOf& literals) {
    size_t shortest = SIZE_MAX;
    for (const std::string& literal : literals) shortest = std::min(shortest, literal.size());
    return shortest;
}

const AnyOf* most_selective(const std::vector<AnyOf>& choices) {
    const auto worth = [](const AnyOf& choice) {
        return std::min<size_t>(shortest_of(choice), 8) * 4 * max_alternatives - choice.size();
    };
    const auto best = std::max_element(choices.begin(), choices.end(), [&](const AnyOf& left, const AnyOf& right) {
        return worth(left) < worth(right);
    });
    return best == choices.end() ? nullptr : &*best;
}

}  // namespace kerf::kit
