// A signature has a bit for each run of four bytes in a block of text: one as the run stands, and one with its case
// folded. Text that holds a literal has all of the literal's bits. Other text seldom has.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace kerf::indexing {

/// A gram's bit in the widest signature. In a narrower one, it is taken modulo the width.
using Gram = uint16_t;

constexpr size_t narrowest_signature = 256;
constexpr size_t widest_signature = 65536;

/// The grams of any text that holds `literal`. None if it is too short to tell by.
std::vector<Gram> grams_of(std::string_view literal, bool caseless);

/// Works out signatures, for one thread.
class Signer {
public:
    /// One byte for each bit, 0 or 0xFF, as few as keep most of them clear. They live until the next call.
    std::span<const uint8_t> sign(std::string_view text);

private:
    std::vector<uint8_t> bits_ = std::vector<uint8_t>(widest_signature);
};

}  // namespace kerf::indexing
