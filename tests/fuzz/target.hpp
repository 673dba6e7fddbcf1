// A fuzz target is one function, try_input(), that aborts if a property fails.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

inline void require(bool holds, const char* property) {
    if (holds) return;
    std::fprintf(stderr, "Does not hold: %s\n", property);
    std::abort();
}

/// Removes the first line from `input`, and returns it.
inline std::string_view first_line(std::string_view& input) {
    const std::string_view line = input.substr(0, input.find('\n'));
    input.remove_prefix(line.size() == input.size() ? line.size() : line.size() + 1);
    return line;
}

#define FUZZ_TARGET(try_input)                                                \
    extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) { \
        try_input({reinterpret_cast<const char*>(data), size});               \
        return 0;                                                             \
    }
