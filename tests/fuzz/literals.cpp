// A regex, then lines to search.
#include <algorithm>

#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/lines.hpp"
#include "kerf/kit/pattern.hpp"
#include "kerf/kit/utf8.hpp"
#include "target.hpp"

namespace {

using namespace kerf::kit;

std::string lowered(std::string_view text) {
    std::string lower(text);
    for (char& byte : lower) byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    for (const std::string_view odd : {kelvin_sign, long_s}) {
        for (size_t at = 0; (at = lower.find(odd, at)) != std::string::npos;)
            lower.replace(at, odd.size(), odd == long_s ? "s" : "k");
    }
    return lower;
}

bool meets(std::string_view line, const Needs& needs) {
    const auto holds = [&](const std::string& literal) {
        return (needs.caseless ? lowered(line).find(lowered(literal)) : line.find(literal)) != std::string::npos;
    };
    return std::all_of(needs.all_of.begin(), needs.all_of.end(),
                       [&](const AnyOf& choice) { return std::any_of(choice.begin(), choice.end(), holds); });
}

void try_input(std::string_view text) {
    const std::string_view regex = first_line(text);
    // Short, or the time goes into PCRE2's backtracking.
    if (regex.size() > 48 || text.size() > 48 || !is_utf8(text)) return;
    kerf::guarded(nullptr, [&] {
        const Pattern pattern(regex, {.regex = true});
        Matcher matcher(pattern);
        std::vector<std::string_view> one_by_one;
        for (const std::string_view line : split_lines(text)) {
            if (!matcher.find(line, 0)) continue;
            require(meets(line, pattern.needs()), "a matching line holds the literals");
            one_by_one.push_back(line);
        }
        std::vector<std::string_view> at_once;
        matcher.each_line(text, [&](std::string_view line, size_t) { at_once.push_back(line); });
        require(at_once == one_by_one, "a scan finds the lines that match by themselves");
    });
}

}  // namespace

FUZZ_TARGET(try_input)
