#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kerf::kit {

/// Finds the first of a few literals. It compares two rare bytes of each at 32 places at once, where the processor
/// can, and the rest only where both are right.
class LiteralFinder {
public:
    static constexpr size_t longest_needle = 64;  // bounds the work at each place

    /// No literal may be empty. Only the start of a long one is looked for. `caseless` is as in Needs.
    LiteralFinder(const std::vector<std::string>& literals, bool caseless);

    /// The offset of the first one at or after `from`, or npos. If caseless, it may also be that of a long s or a
    /// Kelvin sign, which stands for the literals that could have it.
    size_t find(std::string_view text, size_t from) const;

private:
    struct Probe {
        size_t offset;
        char byte;
        char case_bit;
    };
    struct Needle {
        std::string text;
        Probe first, second;
    };

    bool starts_at(std::string_view text, size_t at) const;
    size_t find_by_blocks(std::string_view text, size_t& at) const;

    std::vector<Needle> needles_;
    size_t reach_ = 0;  // the largest offset of a probe
    bool caseless_;
    bool vectorised_ = false;
};

}  // namespace kerf::kit
