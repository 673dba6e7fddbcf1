#pragma once

#include <boost/json/value.hpp>
#include <string>

namespace kerf::host {

/// As boost::json::serialize, which goes byte by byte after a string's first line break, and so took a quarter of a
/// view's time. This copies what lies between escapes in one piece.
void append_json(std::string& out, const boost::json::value& value);

}  // namespace kerf::host
