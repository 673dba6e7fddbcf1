#include "kerf/kit/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/lines.hpp"
#include "kerf/kit/utf8.hpp"
#include "line_sieve.hpp"
#include "literal_finder.hpp"
#include "regex_needs.hpp"

namespace kerf::kit {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr size_t jit_stack_bytes = 16 << 20;
// PCRE2's limits hold for each starting place, so a long line could still take hours. It is tried in stretches.
constexpr size_t stretch_bytes = 16 << 10;
constexpr size_t telling_literal = 4;  // a shorter one leaves many lines for the regex

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

PCRE2_SPTR units(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()); }

std::string describe(int code) {
    std::array<PCRE2_UCHAR, 256> message{};
    pcre2_get_error_message(code, message.data(), message.size());
    return reinterpret_cast<const char*>(message.data());
}

Owned<pcre2_code> compile(std::string_view regex, bool multiline) {
    const Owned<pcre2_compile_context> context(pcre2_compile_context_create(nullptr), pcre2_compile_context_free);
    pcre2_set_newline(context.get(), multiline ? PCRE2_NEWLINE_ANYCRLF : PCRE2_NEWLINE_LF);
    const uint32_t flags = PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_MULTILINE | PCRE2_USE_OFFSET_LIMIT |
                           PCRE2_NEVER_BACKSLASH_C | (multiline ? PCRE2_DOTALL : 0);
    int fault = 0;
    PCRE2_SIZE offset = 0;
    Owned<pcre2_code> code(pcre2_compile(units(regex), regex.size(), flags, &fault, &offset, context.get()),
                           pcre2_code_free);
    if (!code) {
        throw Error(fmt::format(
            "Bad regex \"{}\": {} at offset {}. Put a backslash before a character that is meant literally.",
            abridged(regex), describe(fault), offset));
    }
    return code;
}

/// Asks PCRE2 itself, so that the two cannot disagree.
LineSieve::Ascii members_of(std::string_view set, bool maybe_caseless) {
    const auto code = compile(maybe_caseless ? fmt::format("{0}|(?i){0}", set) : std::string(set), false);
    const Owned<pcre2_match_data> data(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    LineSieve::Ascii members;
    for (size_t byte = 0; byte < members.size(); ++byte) {
        const auto subject = static_cast<PCRE2_UCHAR>(byte);
        members[byte] = pcre2_match(code.get(), &subject, 1, 0, 0, data.get(), nullptr) != PCRE2_ERROR_NOMATCH;
    }
    return members;
}

size_t line_start(std::string_view text, size_t from, size_t inside) {
    const void* newline = memrchr(text.data() + from, '\n', inside - from);
    return newline == nullptr ? from : static_cast<size_t>(static_cast<const char*>(newline) - text.data()) + 1;
}

}  // namespace

struct Pattern::Compiled {
    void study(std::string_view text) {
        const auto tree = parse_regex(text);
        if (!tree) return;
        needs = needs_of(*tree);
        const AnyOf* best = most_selective(needs.all_of);
        if (!multiline && (best == nullptr || shortest_of(*best) < telling_literal))
            sieve = LineSieve::build(*tree, [&](std::string_view set) { return members_of(set, tree->caseless); });
    }

    /// Somewhere in the first line at or after `from` that may match, by the fastest means that cannot miss one.
    size_t next_candidate(std::string_view text, size_t from) const {
        if (finder) return finder->find(text, from);
        return sieve ? sieve->find(text, from) : from;
    }

    /// A line that lacks any need is never tried. So an index that leaves it out cannot hide a PCRE2 limit.
    bool is_worth_trying(std::string_view line) const {
        if (finder && sieve && sieve->find(line, 0) == npos) return false;
        return std::all_of(other_finders.begin(), other_finders.end(),
                           [&](const LiteralFinder& other) { return other.find(line, 0) != npos; });
    }

    std::string literal;
    Owned<pcre2_code> regex{nullptr, pcre2_code_free};
    Needs needs;
    std::optional<LiteralFinder> finder;  // of the most selective need
    std::vector<LiteralFinder> other_finders;
    std::optional<LineSieve> sieve;
    bool multiline = false;
};

Pattern::Pattern(std::string_view text, PatternOptions options) : compiled_(std::make_unique<Compiled>()) {
    if (text.empty()) throw Error("The text to search for is empty.");
    compiled_->multiline = options.multiline;
    if (options.regex) {
        compiled_->regex = compile(text, options.multiline);
        pcre2_jit_compile(compiled_->regex.get(), PCRE2_JIT_COMPLETE);  // where it cannot, pcre2_match interprets
        compiled_->study(text);
    } else {
        compiled_->literal = text;
        compiled_->needs.all_of = {{compiled_->literal}};
    }
    const AnyOf* best = most_selective(needs().all_of);
    for (const AnyOf& need : needs().all_of) {
        LiteralFinder finder(need, needs().caseless);
        &need == best ? void(compiled_->finder = std::move(finder))
                      : compiled_->other_finders.push_back(std::move(finder));
    }
}

Pattern::~Pattern() = default;

const Needs& Pattern::needs() const { return compiled_->needs; }
bool Pattern::multiline() const { return compiled_->multiline; }

size_t Pattern::group_count() const {
    uint32_t count = 0;
    if (compiled_->regex) pcre2_pattern_info(compiled_->regex.get(), PCRE2_INFO_CAPTURECOUNT, &count);
    return count;
}

struct Matcher::State {
    int match(std::string_view subject, size_t from, uint32_t flags) {
        const auto attempt = [&] {
            return pcre2_match(pattern.regex.get(), units(subject), subject.size(), from, flags, data.get(),
                               context.get());
        };
        const int result = attempt();
        if (result != PCRE2_ERROR_JIT_STACKLIMIT || stack) return result;
        stack.reset(pcre2_jit_stack_create(jit_stack_bytes / 256, jit_stack_bytes, nullptr));
        pcre2_jit_stack_assign(context.get(), nullptr, stack.get());
        return attempt();
    }

    /// Counts work, and asks now and then whether to go on.
    void spend(size_t bytes) {
        spent += bytes + 1;
        if (spent < stretch_bytes) return;
        spent = 0;
        if (keep_going) keep_going();
    }

    const Pattern::Compiled& pattern;
    std::function<void()> keep_going;
    size_t spent = 0;
    Owned<pcre2_match_data> data{nullptr, pcre2_match_data_free};
    Owned<pcre2_match_context> context{nullptr, pcre2_match_context_free};
    Owned<pcre2_jit_stack> stack{nullptr, pcre2_jit_stack_free};
};

Matcher::Matcher(const Pattern& pattern, std::function<void()> keep_going)
    : state_(new State{*pattern.compiled_, std::move(keep_going)}) {
    if (!state_->pattern.regex) return;
    state_->data.reset(pcre2_match_data_create_from_pattern(state_->pattern.regex.get(), nullptr));
    state_->context.reset(pcre2_match_context_create(nullptr));
    if (!state_->data || !state_->context) throw std::bad_alloc();
    pcre2_set_heap_limit(state_->context.get(), jit_stack_bytes >> 10U);
}

Matcher::Matcher(Matcher&&) noexcept = default;
Matcher::~Matcher() = default;

std::optional<Span> Matcher::find(std::string_view subject, size_t from, bool has_start, bool has_end) {
    const Pattern::Compiled& pattern = state_->pattern;
    if (!pattern.regex) {
        const std::string& literal = pattern.literal;
        const void* found = memmem(subject.data() + from, subject.size() - from, literal.data(), literal.size());
        if (found == nullptr) return std::nullopt;
        const auto begin = static_cast<size_t>(static_cast<const char*>(found) - subject.data());
        return Span{begin, begin + literal.size()};
    }
    const uint32_t flags = (has_start ? 0 : PCRE2_NOTBOL) | (has_end ? 0 : PCRE2_NOTEOL);
    while (true) {
        const size_t limit = utf8_prefix(subject, from + stretch_bytes).size();
        pcre2_set_offset_limit(state_->context.get(), limit);
        const int result = state_->match(subject, from, flags);
        const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(state_->data.get());
        if (result >= 0) {
            state_->spend(bounds[1] - from);
            return Span{bounds[0], bounds[1]};
        }
        if (result != PCRE2_ERROR_NOMATCH) {
            throw Error(
                fmt::format(
                    "The regex ran into a PCRE2 limit ({}), so the result is unknown. Simplify it: avoid nested "
                    "repetition and back references.",
                    describe(result)),
                KERF_UNSUPPORTED);
        }
        state_->spend(limit - from);
        if (limit == subject.size()) return std::nullopt;
        from = limit;
    }
}

void Matcher::each_line(std::string_view text, const std::function<void(std::string_view, size_t)>& found) {
    const Pattern::Compiled& pattern = state_->pattern;
    for (size_t at = 0; at < text.size();) {
        const size_t candidate = pattern.next_candidate(text, at);
        if (candidate == npos) return;
        std::string_view rest = text.substr(line_start(text, at, candidate));
        const std::string_view line = take_line(rest);
        if (const auto match = pattern.is_worth_trying(line) ? find(line, 0) : std::nullopt) found(line, match->begin);
        at = text.size() - rest.size();
    }
}

std::string_view Matcher::group(std::string_view subject, size_t number) const {
    const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(state_->data.get()) + 2 * number;
    return bounds[0] == PCRE2_UNSET ? std::string_view() : subject.substr(bounds[0], bounds[1] - bounds[0]);
}

}  // namespace kerf::kit
