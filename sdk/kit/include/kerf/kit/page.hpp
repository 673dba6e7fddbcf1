#pragma once

#include <string>
#include <string_view>

#include "kerf/cpp/call.hpp"
#include "kerf/kit/row.hpp"

namespace kerf::kit {

/// The text of a reply, filled line by line up to the call's budget. Room is kept for closing notices and hints.
class Page {
public:
    explicit Page(const Call& call);

    /// False, and nothing is added, if it does not fit.
    bool add(std::string_view line);
    /// As `prefix` and `N:hh|content`.
    bool add(const Row& row, std::string_view prefix = {});
    /// As `label` and the content. The page's first row is shortened if need be, so that paging always advances.
    bool add_labelled(std::string_view label, const Row& row);
    /// A closing line in square brackets. It may use the room that was kept.
    void notice(std::string_view text, bool after_blank_line = false);

    size_t room() const { return limit_ - std::min(limit_, text_.size()); }
    bool has_rows() const { return rows_ > 0; }

    struct Mark {
        size_t size, rows;
    };
    Mark mark() const { return {text_.size(), rows_}; }
    void go_back(Mark mark);

    /// Says that the text had bytes which its encoding lacks, for a decoder that already replaced them.
    void note_bad_bytes() { repaired_ = true; }

    /// Gives the hints that the rows call for, and returns the text.
    std::string finish();

private:
    const Call& call_;
    size_t limit_;
    std::string text_;
    size_t rows_ = 0;
    bool repaired_ = false;
    bool clipped_ = false;
};

}  // namespace kerf::kit
