#include "line_sieve.hpp"

#include <algorithm>
#include <cctype>
#include <map>

namespace kerf::kit {
namespace {

constexpr size_t max_steps = 600;
constexpr size_t max_states = 1500;

using Ascii = LineSieve::Ascii;

/// The regex as a nondeterministic automaton, built from its end to its start.
class Program {
public:
    struct Step {
        enum Kind : uint8_t { accept, consume, fork, line_start, line_end } kind;
        size_t next = 0, other = 0;
        Ascii members = {};
    };
    /// The steps that an automaton is at, in order. All of them consume, accept, or wait for the end of the line.
    using Places = std::vector<uint16_t>;

    Program(const RegexTree& regex, const LineSieve::Members& members) : caseless_(regex.caseless), members_(members) {
        entry_ = before(regex.top, 0);
    }

    bool is_too_large() const { return steps_.size() > max_steps || nodes_met_ > 4 * max_steps; }
    const std::vector<Step>& steps() const { return steps_; }
    static bool accepts(const Places& places) { return !places.empty() && places.front() == 0; }

    Places at_line_start() const { return reached_from({entry_}, true, false); }
    bool accepts_at_line_end(const Places& places) const {
        return accepts(reached_from({places.begin(), places.end()}, true, true));
    }
    Places after(const Places& places, size_t byte) const {
        std::vector<size_t> moved{entry_};  // a match may start anywhere
        for (const size_t place : places) {
            if (steps_[place].members[byte]) moved.push_back(steps_[place].next);
        }
        return reached_from(std::move(moved), false, false);
    }

private:
    size_t add(const Step& step) {
        steps_.push_back(step);
        return steps_.size() - 1;
    }

    Ascii members_of(const RegexNode& node) {
        if (node.kind == RegexNode::set) {
            const auto [known, is_new] = sets_.try_emplace(node.text);
            if (is_new) known->second = members_(node.text);
            return known->second;
        }
        Ascii members;
        const auto byte = static_cast<unsigned char>(node.text.front());
        // Outside ASCII there are other cases of k and s.
        if (byte >= members.size()) return caseless_ ? members.set('k').set('K').set('s').set('S') : members;
        return caseless_ ? members.set(std::tolower(byte)).set(std::toupper(byte)) : members.set(byte);
    }

    /// The step that matches `node` and goes on to `next`.
    size_t before(const RegexNode& node, size_t next) {
        ++nodes_met_;
        if (is_too_large()) return next;
        switch (node.kind) {
        case RegexNode::sequence:
            std::for_each(node.parts.rbegin(), node.parts.rend(), [&](const auto& part) { next = before(part, next); });
            return next;
        case RegexNode::choice: {
            size_t either = before(node.parts[0], next);
            for (size_t index = 1; index < node.parts.size(); ++index)
                either = add({Step::fork, before(node.parts[index], next), either});
            return either;
        }
        case RegexNode::repeat: return before_repeat(node, next);
        case RegexNode::line_start: return add({Step::line_start, next});
        case RegexNode::line_end: return add({Step::line_end, next});
        default: return add({Step::consume, next, 0, members_of(node)});
        }
    }

    size_t before_repeat(const RegexNode& node, size_t next) {
        // A looser count lets more lines through, but keeps the automaton small.
        const uint32_t least = std::min<uint32_t>(node.least, max_steps / 3);
        size_t first = next;
        if (node.most - least > 4) {
            first = add({Step::fork, next});
            const size_t body = before(node.parts[0], first);
            steps_[first].other = body;
        } else {
            for (uint32_t count = least; count < node.most; ++count)
                first = add({Step::fork, before(node.parts[0], first), next});
        }
        for (uint32_t count = 0; count < least; ++count) first = before(node.parts[0], first);
        return first;
    }

    Places reached_from(std::vector<size_t> pending, bool at_start, bool at_end) const {
        std::vector<bool> seen(steps_.size());
        Places places;
        while (!pending.empty()) {
            const size_t place = pending.back();
            pending.pop_back();
            if (seen[place]) continue;
            seen[place] = true;
            const Step& step = steps_[place];
            if (step.kind == Step::fork) pending.push_back(step.other);
            if (step.kind == Step::fork || (step.kind == Step::line_start && at_start) ||
                (step.kind == Step::line_end && at_end)) {
                pending.push_back(step.next);
            } else if (step.kind != Step::line_start) {
                places.push_back(static_cast<uint16_t>(place));
            }
        }
        std::sort(places.begin(), places.end());
        return places;
    }

    bool caseless_;
    const LineSieve::Members& members_;
    std::map<std::string_view, Ascii> sets_;
    std::vector<Step> steps_{{Step::accept}};
    size_t nodes_met_ = 0;  // repeats of nothing take time but add no step
    size_t entry_ = 0;
};

}  // namespace

/// The subset construction.
class LineSieve::Builder {
public:
    explicit Builder(const Program& program) : program_(program) {}

    std::optional<LineSieve> build() {
        choose_columns();
        sieve_.table_.assign(examples_.size(), passed);
        sieve_.start_ = state_of(program_.at_line_start());
        // Each state that is done may add others.
        size_t done = 0;
        while (done < in_order_.size()) {
            if (in_order_.size() > max_states) return std::nullopt;
            for (const size_t byte : examples_) sieve_.table_.push_back(after(*in_order_[done], byte));
            ++done;
        }
        return std::move(sieve_);
    }

private:
    /// Bytes that no step tells apart share a column.
    void choose_columns() {
        std::map<std::vector<bool>, uint8_t> columns;
        for (size_t byte = 0; byte < Ascii().size(); ++byte) {
            std::vector<bool> traits{byte == '\n', byte == '\r'};
            for (const Program::Step& step : program_.steps()) traits.push_back(step.members[byte]);
            const auto [column, is_new] = columns.try_emplace(std::move(traits), examples_.size());
            if (is_new) examples_.push_back(byte);
            sieve_.column_of_.at(byte) = column->second;
        }
    }

    uint32_t after(const Program::Places& places, size_t byte) {
        if (byte >= Ascii().size()) return passed;
        if ((byte == '\n' || byte == '\r') && program_.accepts_at_line_end(places)) return passed;
        return byte == '\n' ? sieve_.start_ : state_of(program_.after(places, byte));
    }

    uint32_t state_of(Program::Places places) {
        if (Program::accepts(places)) return passed;
        const auto [state, is_new] = states_.try_emplace(std::move(places), (states_.size() + 1) * examples_.size());
        if (is_new) in_order_.push_back(&state->first);
        return state->second;
    }

    const Program& program_;
    LineSieve sieve_;
    std::vector<size_t> examples_{0x80};  // a byte of each column; the first is for all outside ASCII
    std::map<Program::Places, uint32_t> states_;
    std::vector<const Program::Places*> in_order_;
};

std::optional<LineSieve> LineSieve::build(const RegexTree& regex, const Members& members) {
    const Program program(regex, members);
    return program.is_too_large() ? std::nullopt : Builder(program).build();
}

size_t LineSieve::find(std::string_view text, size_t from) const {
    const uint32_t* table = table_.data();
    size_t state = start_;
    for (size_t at = from; at < text.size(); ++at) {
        state = (table + column_of_[static_cast<unsigned char>(text[at])])[state];
        if (state == passed) return at;
    }
    const bool last_line_passes =
        from < text.size() && !text.ends_with('\n') && table[state + column_of_['\n']] == passed;
    return last_line_passes ? text.size() - 1 : std::string_view::npos;
}

}  // namespace kerf::kit
