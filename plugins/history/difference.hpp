#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace kerf::history {

/// The new bytes are stored as what lies between the start and the end that they share with the old ones.
struct Difference {
    Difference(std::string_view before, std::string_view after) {
        constexpr size_t block = 256;
        const size_t shorter = std::min(before.size(), after.size());
        const auto tail = [](std::string_view text, size_t skip, size_t size) {
            return text.substr(text.size() - skip - size, size);
        };
        for (const size_t size : {block, size_t{1}}) {
            while (same_start + size <= shorter && before.substr(same_start, size) == after.substr(same_start, size))
                same_start += size;
        }
        for (const size_t size : {block, size_t{1}}) {
            while (same_start + same_end + size <= shorter &&
                   tail(before, same_end, size) == tail(after, same_end, size))
                same_end += size;
        }
        middle = after.substr(same_start, after.size() - same_start - same_end);
    }

    uint64_t same_start = 0;
    uint64_t same_end = 0;
    std::string_view middle;
};

}  // namespace kerf::history
