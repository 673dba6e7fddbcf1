#include "mcp/id_scanner.hpp"

namespace kerf::host {

void IdScanner::feed(std::string_view part) {
    constexpr std::string_view key = "\"id\":";
    constexpr size_t longest_member = 256;
    for (const char byte : part) {
        if (in_string_) {
            in_string_ = escaped_ || byte != '"';
            escaped_ = !escaped_ && byte == '\\';
        } else if (byte == '"') {
            in_string_ = true;
        } else if (byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n') {
            continue;
        } else if (byte == '{' || byte == '[') {
            if (++depth_ == 1) continue;
        } else if (depth_ == 1 && (byte == ',' || byte == '}')) {
            if (member_.starts_with(key)) id_ = member_.substr(key.size());
            member_.clear();
            continue;
        } else if (depth_ > 0 && (byte == '}' || byte == ']')) {
            --depth_;
        }
        if (member_.size() < longest_member) member_ += byte;
    }
}

}  // namespace kerf::host
