// A path, then a rule file.
#include "kerf/kit/ignore_rules.hpp"
#include "kerf/kit/utf8.hpp"
#include "target.hpp"

namespace {

using kerf::kit::IgnoreRules;

void try_input(std::string_view rules) {
    const std::string_view path = first_line(rules);
    const IgnoreRules together(rules);
    if (rules.starts_with(kerf::kit::utf8_bom)) rules.remove_prefix(kerf::kit::utf8_bom.size());
    for (const bool is_folder : {false, true}) {
        std::optional<bool> last;
        for (std::string_view rest = rules; !rest.empty();) {
            const auto verdict = IgnoreRules('\n' + std::string(first_line(rest))).ignores(path, is_folder);
            if (verdict) last = verdict;
        }
        require(together.ignores(path, is_folder) == last, "the last rule that matches decides");
    }
}

}  // namespace

FUZZ_TARGET(try_input)
