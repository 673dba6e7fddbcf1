#include "kerf/kit/line_id.hpp"
#include "target.hpp"

namespace {

using namespace kerf::kit;

void try_input(std::string_view text) {
    if (const auto position = Position::parse(text)) {
        const auto again = Position::parse(to_string(*position));
        require(again && again->number == position->number && again->hash == position->hash, "a position reads back");
        require(!position->hash || position->number > 0, "an id counts from 1");
    }
    const kerf_line_id id = id_at(text.size(), text);
    const auto pasted = Position::parse(to_string(id) + '|' + std::string(text));
    require(pasted && pasted->id().number == id.number && pasted->hash == id.hash, "a pasted line gives its id");
}

}  // namespace

FUZZ_TARGET(try_input)
