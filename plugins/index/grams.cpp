#include "grams.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "kerf/kit/pattern.hpp"

namespace kerf::indexing {
namespace {

constexpr size_t gram_bytes = sizeof(uint32_t);
constexpr size_t most_grams = 96;  // of one literal; more would rule out nothing more
constexpr size_t fullest_percent = 36;

uint32_t run_at(const char* text) {
    uint32_t run = 0;
    std::memcpy(&run, text, gram_bytes);
    return run;
}

/// Moves the bytes from @ to _ into the row of the small letters.
uint32_t folded(uint32_t run) { return run | ((run >> 1U) & 0x20202020U); }

/// Moves only _ there, so that a run without capitals, as most are, takes one bit and not two.
uint32_t exact(uint32_t run) {
    const uint32_t underscores = ((run & 0x1F1F1F1FU) + 0x01010101U) & (run >> 1U) & 0x20202020U;
    return run | underscores;
}

Gram gram_of(uint32_t run) { return static_cast<Gram>((run * 0x9E3779B1U) >> 16U); }

[[gnu::always_inline]] inline void set_bits(std::string_view text, uint8_t* bits, Gram mask) {
    // Hashing a stretch first lets the compiler do it in vectors.
    constexpr size_t stretch = 256;
    std::array<Gram, stretch> as_is;
    std::array<Gram, stretch> as_folded;
    for (; text.size() >= stretch + gram_bytes - 1; text.remove_prefix(stretch)) {
        for (size_t phase = 0; phase < gram_bytes; ++phase) {
            for (size_t step = 0; step < stretch / gram_bytes; ++step) {
                const uint32_t run = run_at(text.data() + phase + step * gram_bytes);
                as_is[phase * (stretch / gram_bytes) + step] = gram_of(exact(run)) & mask;
                as_folded[phase * (stretch / gram_bytes) + step] = gram_of(folded(run)) & mask;
            }
        }
#pragma GCC unroll 8
        for (size_t at = 0; at < stretch; ++at) bits[as_is[at]] = bits[as_folded[at]] = 0xFF;
    }
    for (; text.size() >= gram_bytes; text.remove_prefix(1)) {
        const uint32_t run = run_at(text.data());
        bits[gram_of(exact(run)) & mask] = bits[gram_of(folded(run)) & mask] = 0xFF;
    }
}

/// How many bits would be set at half the width.
[[gnu::always_inline]] inline size_t count_halved(const uint8_t* bits, size_t half) {
    constexpr size_t stretch = 128;  // a byte holds its sum
    size_t total = 0;
    for (size_t start = 0; start < half; start += stretch) {
        uint8_t sum = 0;
        for (size_t at = start; at < start + stretch; ++at) sum -= bits[at] | bits[half + at];
        total += sum;
    }
    return total;
}

[[gnu::always_inline]] inline size_t fill(std::string_view text, uint8_t* bits) {
    size_t width = std::clamp(std::bit_ceil(text.size() + text.size() / 2), narrowest_signature, widest_signature);
    std::memset(bits, 0, width);
    set_bits(text, bits, static_cast<Gram>(width - 1));
    while (width > narrowest_signature && count_halved(bits, width / 2) * 100 <= width / 2 * fullest_percent) {
        width /= 2;
        for (size_t at = 0; at < width; ++at) bits[at] |= bits[width + at];
    }
    return width;
}

#ifdef __x86_64__
[[gnu::target("avx2")]] size_t fill_with_avx2(std::string_view text, uint8_t* bits) { return fill(text, bits); }
#endif

}  // namespace

std::vector<Gram> grams_of(std::string_view literal, bool caseless) {
    std::vector<Gram> grams;
    for (; literal.size() >= gram_bytes && grams.size() < most_grams; literal.remove_prefix(1)) {
        const uint32_t run = run_at(literal.data());
        if (!caseless && exact(run) != folded(run)) grams.push_back(gram_of(exact(run)));
        grams.push_back(gram_of(folded(run)));
    }
    return grams;
}

std::span<const uint8_t> Signer::sign(std::string_view text) {
    if (text.find(kit::kelvin_sign) != std::string_view::npos || text.find(kit::long_s) != std::string_view::npos) {
        // These match a caseless k or s, and are so rare that such text may as well match everything.
        std::fill_n(bits_.begin(), narrowest_signature, 0xFF);
        return {bits_.data(), narrowest_signature};
    }
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) return {bits_.data(), fill_with_avx2(text, bits_.data())};
#endif
    return {bits_.data(), fill(text, bits_.data())};
}

}  // namespace kerf::indexing
