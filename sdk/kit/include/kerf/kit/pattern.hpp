// What to search for, and matching it against text.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerf::kit {

// The cases of k and s outside ASCII. No other ASCII letter has one.
constexpr std::string_view kelvin_sign = "\u212A";
constexpr std::string_view long_s = "\u017F";

using AnyOf = std::vector<std::string>;

/// Literals that every match holds: one of each AnyOf.
struct Needs {
    std::vector<AnyOf> all_of = {};
    bool caseless = false;  // an ASCII letter stands for all its cases
};

struct PatternOptions {
    bool regex = false;      // PCRE2 and Unicode-aware, not a literal
    bool multiline = false;  // matched against whole texts, with "." matching line ends
};

/// Compiled once and shared between threads.
class Pattern {
public:
    /// Throws Error if the pattern is malformed.
    Pattern(std::string_view text, PatternOptions options);
    ~Pattern();

    const Needs& needs() const;
    bool multiline() const;
    size_t group_count() const;

private:
    friend class Matcher;
    struct Compiled;
    std::unique_ptr<Compiled> compiled_;
};

struct Span {
    size_t begin, end;
};

/// Matches a pattern, for one thread at a time. Throws Error when PCRE2 runs into a limit.
class Matcher {
public:
    /// `keep_going` is called now and then during slow matches, and stops them by throwing.
    explicit Matcher(const Pattern& pattern, std::function<void()> keep_going = {});
    Matcher(Matcher&&) noexcept;
    ~Matcher();

    /// Calls `found(line, column)` for each line of `text` that has a match. `line` is without its end.
    void each_line(std::string_view text, const std::function<void(std::string_view, size_t)>& found);

    /// The first match at or after `from`. `subject` is one line, or a piece of one that lacks its start or end.
    std::optional<Span> find(std::string_view subject, size_t from, bool has_start = true, bool has_end = true);

    /// A group of the last regex match in `subject`; empty if it took no part.
    std::string_view group(std::string_view subject, size_t number) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace kerf::kit
