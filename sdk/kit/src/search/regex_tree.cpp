#include "regex_tree.hpp"

#include <cctype>

#include "kerf/kit/ascii.hpp"
#include "kerf/kit/utf8.hpp"

namespace kerf::kit {
namespace {

using Node = RegexNode;

bool is_one_of(char byte, std::string_view bytes) { return bytes.find(byte) != std::string_view::npos; }
bool is_alphanumeric(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

Node repeated(Node part, uint32_t least, uint32_t most) {
    Node repeat{.kind = Node::repeat, .least = least, .most = most};
    repeat.parts.push_back(std::move(part));
    return repeat;
}

class Parser {
public:
    explicit Parser(std::string_view regex) : rest_(regex) {}

    std::optional<RegexTree> parse() {
        Node top = choice();
        if (lost_ || !rest_.empty()) return std::nullopt;
        return RegexTree{std::move(top), caseless_};
    }

private:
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
    std::optional<uint32_t> number() { return parse_number<uint32_t>(take(rest_.find_first_not_of("0123456789"))); }
    Node give_up() {
        lost_ = true;
        rest_ = {};
        return {};
    }
    /// What has been taken of `start`, as a set.
    Node set_from(std::string_view start) const { return {Node::set, start.substr(0, start.size() - rest_.size())}; }

    Node choice() {
        Node either{Node::choice};
        do {
            Node& branch = either.parts.emplace_back();
            while (!rest_.empty() && !is_one_of(rest_.front(), "|)")) branch.parts.push_back(quantified(atom()));
        } while (skip("|"));
        if (either.parts.size() == 1) return std::move(either.parts[0]);
        return either;
    }

    Node quantified(Node part) {
        if (rest_.empty() || !is_one_of(rest_.front(), "*+?{")) return part;
        const char sign = take(1).front();
        std::optional<uint32_t> least = sign == '+' ? 1 : 0;
        uint32_t most = sign == '?' ? 1 : Node::unbounded;
        if (sign == '{') {
            least = number();
            most = skip(",") ? number().value_or(Node::unbounded) : least.value_or(0);
            // PCRE2 versions differ on whether forms like {,3} are text.
            if (!least || !skip("}")) return give_up();
        }
        if (!skip("?")) skip("+");
        return repeated(std::move(part), *least, most);
    }

    Node atom() {
        const std::string_view start = rest_;
        if (skip("(")) return group();
        if (skip("[")) return set(start);
        if (skip("\\")) return escape(start);
        if (skip(".")) return set_from(start);
        if (skip("^")) return {Node::line_start};
        if (skip("$")) return {Node::line_end};
        return is_one_of(rest_.front(), "*+?{") ? give_up() : character();
    }

    Node character() {
        size_t size = 1;
        while (size < rest_.size() && is_continuation(rest_[size])) ++size;
        return {Node::character, take(size)};
    }

    Node escape(std::string_view start) {
        if (rest_.empty()) return give_up();
        if (!is_alphanumeric(rest_.front())) return character();
        const char letter = take(1).front();
        if (letter == 't') return {Node::character, "\t"};
        if (is_one_of(letter, "bBAGKZz")) return assertion();
        if (is_one_of(letter, "RX")) return repeated({Node::set, "[\\s\\S]"}, 1, Node::unbounded);
        if (is_one_of(letter, "pPx") && rest_.starts_with('{')) {
            take(rest_.find('}') + 1);
        } else if (letter == 'x') {
            take(std::min<size_t>(2, rest_.find_first_not_of("0123456789abcdefABCDEF")));
        } else if (is_one_of(letter, "pP")) {
            take(1);
        } else if (!is_one_of(letter, "dDhHsSvVwWaefnr")) {
            return give_up();
        }
        return set_from(start);
    }

    /// It matches nothing but an empty text, like an empty sequence.
    static Node assertion() { return {}; }

    Node set(std::string_view start) {
        skip("^");
        for (bool first = true; first || !skip("]"); first = false) {
            if (skip("[:")) {
                skip("^");
                take(rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
                if (!skip(":]")) return give_up();
                continue;
            }
            const bool escaped = skip("\\");
            const std::string_view member = take(1);
            if (member.empty() || (escaped && is_one_of(member.front(), "QEc"))) return give_up();
        }
        return set_from(start);
    }

    Node group() {
        const bool looks_around = skip("?=") || skip("?!") || skip("?<=") || skip("?<!");
        if (rest_.starts_with("?<*")) return give_up();
        if (skip("?<") || skip("?P<")) {
            take(rest_.find('>') + 1);
        } else if (!skip("?>") && skip("?")) {
            caseless_ |= is_one_of('i', take(rest_.find_first_not_of("imnsJU^-")));
            if (skip(")")) return assertion();
            if (!skip(":")) return give_up();
        }
        Node inner = choice();
        if (!skip(")")) return give_up();
        if (looks_around) return assertion();
        return inner;
    }

    std::string_view rest_;
    bool caseless_ = false;
    bool lost_ = false;
};

}  // namespace

std::optional<RegexTree> parse_regex(std::string_view regex) { return Parser(regex).parse(); }

}  // namespace kerf::kit
