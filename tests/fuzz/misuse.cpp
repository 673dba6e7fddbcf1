#include "shell/misuse.hpp"

#include <boost/json/parse.hpp>

#include "kerf/kit/utf8.hpp"
#include "target.hpp"

namespace {

std::optional<std::string> advice_on(std::string_view line) {
    return kerf::shell::advice_on_misuse(line, ".", [](std::string_view) { return true; });
}

void try_input(std::string_view line) {
    const auto advice = advice_on(line);
    if (!advice) return;
    require(!advice_on("make\n" + std::string(line)), "a list that does other work runs");
    if (const size_t call = advice->find('{'); call != std::string::npos && kerf::kit::is_utf8(*advice)) {
        boost::json::error_code fault;
        require(boost::json::parse(advice->substr(call), fault).is_object(), "the advised arguments are JSON");
    }
}

}  // namespace

FUZZ_TARGET(try_input)
