#include "kerf/kit/pattern.hpp"

#include <fmt/core.h>

#include "compiled_pattern.hpp"
#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/utf8.hpp"
#include "regex_needs.hpp"

namespace kerf::kit {
namespace {

constexpr size_t telling_literal = 4;  // a shorter one leaves many lines for the regex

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
            abridged(regex), pcre2_message(fault), offset));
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

}  // namespace

void Pattern::Compiled::study(std::string_view text) {
    const auto tree = parse_regex(text);
    if (!tree) return;
    needs = needs_of(*tree);
    const AnyOf* best = most_selective(needs.all_of);
    if (!multiline && (best == nullptr || shortest_of(*best) < telling_literal))
        sieve = LineSieve::build(*tree, [&](std::string_view set) { return members_of(set, tree->caseless); });
}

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
        if (&need == best) {
            compiled_->finder = std::move(finder);
        } else {
            compiled_->other_finders.push_back(std::move(finder));
        }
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

}  // namespace kerf::kit
