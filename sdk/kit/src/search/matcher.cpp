#include <fmt/core.h>

#include <cstring>

#include "compiled_pattern.hpp"
#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/lines.hpp"
#include "kerf/kit/utf8.hpp"

namespace kerf::kit {
namespace {

constexpr size_t jit_stack_bytes = 16 << 20;
// PCRE2's limits hold for each starting place, so a long line could still take hours. It is tried in stretches.
constexpr size_t stretch_bytes = 16 << 10;

size_t line_start(std::string_view text, size_t from, size_t inside) {
    const void* newline = memrchr(text.data() + from, '\n', inside - from);
    return newline == nullptr ? from : static_cast<size_t>(static_cast<const char*>(newline) - text.data()) + 1;
}

}  // namespace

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
                    pcre2_message(result)),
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
        if (candidate == std::string_view::npos) return;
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
