#include "literal_finder.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "kerf/kit/ascii.hpp"
#include "kerf/kit/pattern.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace kerf::kit {
namespace {

// Roughly how often bytes occur in source code, commonest first. Those not listed are rare.
constexpr std::string_view by_frequency =
    " e_t\tirsnadco0lEpu,fmTSCARI()x;DL*PN1MOhg-v=b/F.2U>kGBH#w3y4V\"8{}:X6K5&W7<Y9q[]z";

size_t commonness(char byte) {
    const size_t rank = by_frequency.find(byte);
    return rank == std::string_view::npos ? 0 : by_frequency.size() - rank;
}

std::vector<std::string> with_other_cases(std::vector<std::string> literals) {
    const auto have = [&](std::string_view letters) {
        return std::any_of(literals.begin(), literals.end(), [&](const std::string& literal) {
            return literal.find_first_of(letters) != std::string::npos;
        });
    };
    if (have("kK")) literals.emplace_back(kelvin_sign);
    if (have("sS")) literals.emplace_back(long_s);
    return literals;
}

}  // namespace

LiteralFinder::LiteralFinder(const std::vector<std::string>& literals, bool caseless) : caseless_(caseless) {
    for (const std::string& literal : caseless ? with_other_cases(literals) : literals) {
        std::string text = literal.substr(0, longest_needle);
        if (caseless) text = lower_case(text);
        const auto rarest = [&](const auto& penalty) {
            size_t best = 0;
            for (size_t at = 1; at < text.size(); ++at) {
                if (commonness(text[at]) + penalty(at) < commonness(text[best]) + penalty(best)) best = at;
            }
            return Probe{best, text[best], caseless && text[best] >= 'a' && text[best] <= 'z' ? '\x20' : '\0'};
        };
        const Probe first = rarest([](size_t) { return size_t{0}; });
        // Neighbours tend to occur together, so a second probe further off tells more.
        const Probe second = rarest([&](size_t at) -> size_t {
            if (text[at] == first.byte) return at == first.offset ? 1000 : 100;
            return at + 1 == first.offset || at == first.offset + 1 ? 15 : 0;
        });
        reach_ = std::max({reach_, first.offset, second.offset});
        needles_.push_back({std::move(text), first, second});
    }
#ifdef __x86_64__
    vectorised_ = __builtin_cpu_supports("avx2");
#endif
}

bool LiteralFinder::starts_at(std::string_view text, size_t at) const {
    text.remove_prefix(at);
    return std::any_of(needles_.begin(), needles_.end(), [&](const Needle& needle) {
        if (text.size() < needle.text.size()) return false;
        if ((text[needle.first.offset] | needle.first.case_bit) != needle.first.byte) return false;
        if (!caseless_) return text.starts_with(needle.text);
        return std::equal(needle.text.begin(), needle.text.end(), text.begin(),
                          [](char wanted, char found) { return wanted == lower_case(found); });
    });
}

#ifdef __x86_64__
namespace {

[[gnu::target("avx2")]] inline __m256i equal_bytes(const char* block, const auto& probe) {
    const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(block + probe.offset));
    return _mm256_cmpeq_epi8(_mm256_or_si256(bytes, _mm256_set1_epi8(probe.case_bit)), _mm256_set1_epi8(probe.byte));
}

/// One bit for each of 64 places at which both probes of `needle` are right.
[[gnu::target("avx2")]] inline uint64_t candidates(const char* block, const auto& needle) {
    const __m256i low = _mm256_and_si256(equal_bytes(block, needle.first), equal_bytes(block, needle.second));
    const __m256i high =
        _mm256_and_si256(equal_bytes(block + 32, needle.first), equal_bytes(block + 32, needle.second));
    return uint64_t{static_cast<uint32_t>(_mm256_movemask_epi8(high))} << 32U |
           static_cast<uint32_t>(_mm256_movemask_epi8(low));
}

}  // namespace

[[gnu::target("avx2")]] size_t LiteralFinder::find_by_blocks(std::string_view text, size_t& at) const {
    constexpr size_t block = 64;
    const struct { Probe first, second; } head{needles_[0].first, needles_[0].second};  // a copy stays in registers
    size_t start = at;
    for (; start + reach_ + block <= text.size(); start += block) {
        uint64_t places = candidates(text.data() + start, head);
        for (size_t index = 1; index < needles_.size(); ++index)
            places |= candidates(text.data() + start, needles_[index]);
        for (; places != 0; places &= places - 1) {
            if (const size_t place = start + std::countr_zero(places); starts_at(text, place)) return place;
        }
    }
    at = start;
    return std::string_view::npos;
}
#else
size_t LiteralFinder::find_by_blocks(std::string_view, size_t&) const { return std::string_view::npos; }
#endif

size_t LiteralFinder::find(std::string_view text, size_t from) const {
    if (vectorised_) {
        if (const size_t found = find_by_blocks(text, from); found != std::string_view::npos) return found;
    }
    if (needles_.size() == 1 && !caseless_) {
        const Needle& needle = needles_[0];
        const size_t offset = needle.first.offset;
        for (size_t at = from + offset; (at = text.find(needle.first.byte, at)) != std::string_view::npos; ++at) {
            if (starts_at(text, at - offset)) return at - offset;
        }
        return std::string_view::npos;
    }
    for (; from < text.size(); ++from) {
        if (starts_at(text, from)) return from;
    }
    return std::string_view::npos;
}

}  // namespace kerf::kit
