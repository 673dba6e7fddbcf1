#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kerf/kit/diff.hpp"
#include "kerf/kit/page.hpp"

namespace kerf::kit {

/// A diff as replies show it. It keeps no reference to the texts, and holds only as much as could be printed.
class DiffText {
public:
    /// `old_hash` gives the `hh` of an old line by its index. Long runs of added lines are folded if `fold`.
    DiffText(std::span<const Hunk> hunks, const std::function<uint8_t(size_t)>& old_hash, const Lines& after,
             size_t max_bytes, bool fold = true);

    size_t bytes() const { return bytes_; }

    /// Prints as much as fits, adding the ids that it shows. Returns the line at which it had to stop, if it did.
    std::optional<uint64_t> print(Page& page, std::vector<kerf_line_id>& shown) const;

private:
    struct Item {
        std::string text;  // a line of its own, or the prefix of the row
        std::optional<Row> row;
        uint64_t number;  // the new line that it stands at
    };

    void add(std::string text, size_t index, std::optional<Row> row = {});
    void add_rows(const Lines& after, size_t first, size_t end, const char* prefix);
    void add_shift(std::span<const Hunk> hunks, const std::function<uint8_t(size_t)>& old_hash);

    std::vector<Item> items_;
    size_t bytes_ = 0;
    size_t max_bytes_;
    std::optional<uint64_t> stopped_at_;
};

}  // namespace kerf::kit
