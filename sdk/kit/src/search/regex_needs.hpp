#pragma once

#include "kerf/kit/pattern.hpp"
#include "regex_tree.hpp"

namespace kerf::kit {

/// One caseless part makes all literals caseless, which only lets more candidates through.
Needs needs_of(const RegexTree& regex);

/// The choice that should rule out the most text, or null if there is none.
const AnyOf* most_selective(const std::vector<AnyOf>& choices);

size_t shortest_of(const AnyOf& literals);

}  // namespace kerf::kit
