#include "regex_facts.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "kerf/kit/utf8.hpp"

namespace kerf::kit {
namespace {

constexpr size_t max_alternatives = 16;

bool is_one_of(char byte, std::string_view bytes) { return bytes.find(byte) != std::string_view::npos; }
bool is_alphanumeric(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

class Student {
public:
    explicit Student(std::string_view regex) : rest_(regex) {
        // One caseless part makes all literals caseless, which only lets more candidates through.
        for (size_t at = regex.find("(?"); at != std::string_view::npos; at = regex.find("(?", at + 1)) {
            const std::string_view flags = regex.substr(at + 2, regex.find_first_of(":)", at) - at - 2);
            caseless_ =
                caseless_ || (is_one_of('i', flags) && flags.find_first_not_of("imnsxJU^-") == std::string_view::npos);
        }
    }

    RegexFacts study() {
        std::vector<AnyOf> needs = alternatives();
        if (lost_ || !rest_.empty()) return {};
        return {{std::move(needs), caseless_}, stays_in_line_};
    }

private:
    /// One item of a sequence: a fixed character, or something that needs `needs`.
    struct Atom {
        std::string_view literal = {};
        std::vector<AnyOf> needs = {};
    };

    bool skip(std::string_view expected) {
        if (!rest_.starts_with(expected)) return false;
        rest_.remove_prefix(expected.size());
        return true;
    }
    std::string_view take(size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }
    Atom give_up() {
        lost_ = true;
        rest_ = {};
        return {};
    }

    std::vector<AnyOf> alternatives() {
        std::vector<AnyOf> branch = sequence();
        if (!rest_.starts_with('|')) return branch;
        AnyOf either;
        bool every_branch_needs = true;
        while (true) {
            const AnyOf* best = most_selective(branch);
            every_branch_needs = every_branch_needs && best != nullptr;
            if (best != nullptr) either.insert(either.end(), best->begin(), best->end());
            if (!skip("|")) break;
            branch = sequence();
        }
        if (!every_branch_needs || either.size() > max_alternatives) return {};
        return {either};
    }

    std::vector<AnyOf> sequence() {
        std::vector<AnyOf> needs;
        std::string run;
        const auto end_run = [&] {
            if (!run.empty()) needs.push_back({std::move(run)});
            run.clear();
        };
        while (!rest_.empty() && !is_one_of(rest_.front(), "|)")) {
            const Atom item = atom();
            const std::optional<bool> at_least_once = quantifier();
            if (at_least_once.value_or(true)) {
                run += item.literal;
                needs.insert(needs.end(), item.needs.begin(), item.needs.end());
            }
            if (item.literal.empty() || at_least_once) end_run();
        }
        end_run();
        return needs;
    }

    /// Nothing if there is no quantifier, else whether it asks for at least one.
    std::optional<bool> quantifier() {
        if (rest_.empty() || !is_one_of(rest_.front(), "*+?{")) return std::nullopt;
        bool at_least_once = rest_.front() == '+';
        if (take(1) == "{") {
            const std::string_view least = take(rest_.find_first_not_of("0123456789"));
            if (skip(",")) take(rest_.find_first_not_of("0123456789"));
            // PCRE2 versions differ on whether forms like {,3} are text.
            if (least.empty() || !skip("}")) give_up();
            at_least_once = least.find_first_not_of('0') != std::string_view::npos;
        }
        // What is possessive could keep a CR that the line alone does not have.
        if (!skip("?") && skip("+")) stays_in_line_ = false;
        return at_least_once;
    }

    Atom atom() {
        if (skip("(")) return group();
        if (skip("[")) return set();
        if (skip("\\")) return escape();
        if (skip(".") || skip("^")) return {};
        if (skip("$")) return leaves_line();
        if (is_one_of(rest_.front(), "*+?{")) return give_up();
        return character();
    }

    Atom leaves_line() {
        stays_in_line_ = false;
        return {};
    }

    Atom character() {
        size_t size = 1;
        while (size < rest_.size() && is_continuation(rest_[size])) ++size;
        const std::string_view text = take(size);
        if (is_one_of(text.front(), "\r\n")) return leaves_line();
        // Unicode has other cases of these: the Kelvin sign and the long s.
        if (caseless_ && (size > 1 || is_one_of(text.front(), "kKsS"))) return {};
        return {text};
    }

    Atom escape() {
        if (rest_.empty()) return give_up();
        if (!is_alphanumeric(rest_.front())) return character();
        const char letter = take(1).front();
        if (letter == 't') return {"\t"};
        if (is_one_of(letter, "bBdhwS")) return {};
        if (is_one_of(letter, "ADGHKRVWXZaefnrsvz")) return leaves_line();
        if (!is_one_of(letter, "pP")) return give_up();
        take(rest_.starts_with('{') ? rest_.find('}') + 1 : 1);
        return leaves_line();
    }

    Atom set() {
        if (skip("^")) stays_in_line_ = false;
        for (bool first = true; first || !skip("]"); first = false) {
            if (rest_.empty()) return give_up();
            if (skip("[:")) {
                skip("^");
                take(rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
                if (!skip(":]")) return give_up();
                stays_in_line_ = false;
                continue;
            }
            const bool escaped = skip("\\");
            const std::string_view member = take(1);
            if (member.empty() || (escaped && is_one_of(member.front(), "QEc"))) return give_up();
            const bool plain = escaped && is_alphanumeric(member.front())
                                   ? is_one_of(member.front(), "dhwS")
                                   : static_cast<unsigned char>(member.front()) > '\r';
            stays_in_line_ = stays_in_line_ && plain;
        }
        return {};
    }

    Atom group() {
        bool consumes = true;
        if (skip("?=") || skip("?!") || skip("?<=") || skip("?<!")) {
            consumes = stays_in_line_ = false;
        } else if (skip("?>")) {
            stays_in_line_ = false;
        } else if (skip("?<") || skip("?P<")) {
            take(rest_.find('>') + 1);
        } else if (skip("?")) {
            const std::string_view flags = take(rest_.find_first_not_of("imnsJU^-"));
            stays_in_line_ = stays_in_line_ && flags.find_first_of("s^-") == std::string_view::npos;
            if (skip(")")) return {};
            if (!skip(":")) return give_up();
        }
        Atom inner{{}, alternatives()};
        if (!skip(")")) return give_up();
        return consumes ? inner : Atom{};
    }

    std::string_view rest_;
    bool caseless_ = false;
    bool stays_in_line_ = true;
    bool lost_ = false;
};

}  // namespace

RegexFacts study_regex(std::string_view regex) { return Student(regex).study(); }

const AnyOf* most_selective(const std::vector<AnyOf>& choices) {
    const auto worth = [](const AnyOf& choice) {
        size_t shortest = 8;
        for (const std::string& literal : choice) shortest = std::min(shortest, literal.size());
        return shortest * 4 * max_alternatives - choice.size();
    };
    const auto best = std::max_element(choices.begin(), choices.end(), [&](const AnyOf& left, const AnyOf& right) {
        return worth(left) < worth(right);
    });
    return best == choices.end() ? nullptr : &*best;
}

}  // namespace kerf::kit
