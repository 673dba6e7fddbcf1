#include "transport/http/exchange.hpp"

namespace kerf::host::http {

std::optional<std::string_view> HttpRequest::header(std::string_view name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? std::optional<std::string_view>(found->second) : std::nullopt;
}

std::string lower_case(std::string_view text) {
    std::string lowered(text);
    for (char& letter : lowered) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return lowered;
}

}  // namespace kerf::host::http
