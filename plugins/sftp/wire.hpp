// SSH's encoding of numbers and strings (RFC 4251, section 5), which keys and SFTP share.
#pragma once

#include <concepts>

#include "kerf/cpp/boundary.hpp"

namespace kerf::sftp {

template <std::unsigned_integral Number>
void encode(std::string& bytes, Number number) {
    for (size_t index = sizeof number; index-- > 0;) bytes += static_cast<char>(number >> (8 * index));
}

inline void encode(std::string& bytes, std::string_view text) {
    encode(bytes, static_cast<uint32_t>(text.size()));
    bytes += text;
}

/// Takes fields off the front of borrowed bytes. Throws Error if there are too few.
class Fields {
public:
    explicit Fields(std::string_view bytes) : rest_(bytes) {}

    bool at_end() const { return rest_.empty(); }

    std::string_view bytes(size_t count) {
        if (count > rest_.size()) throw Error("the server sent a malformed message");
        rest_.remove_prefix(count);
        return {rest_.data() - count, count};
    }

    template <std::unsigned_integral Number = uint32_t>
    Number number() {
        uint64_t value = 0;
        for (const char byte : bytes(sizeof(Number))) value = value << 8U | static_cast<unsigned char>(byte);
        return static_cast<Number>(value);
    }

    std::string_view text() { return bytes(number()); }

private:
    std::string_view rest_;
};

}  // namespace kerf::sftp
