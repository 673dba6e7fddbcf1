#pragma once

#include "kerf/kit/lines.hpp"
#include "meaning.hpp"

namespace kerf::lines {

/// Decides which present lines a claim means, or why it is refused.
class Judge {
public:
    /// `lines` is the record's present version.
    Judge(const FileRecord& record, const kit::Lines& lines, const Asker& asker)
        : record_(record), lines_(lines), asker_(asker) {}

    kit::Verdict judge(const kerf_claim& claim) const;

private:
    Meaning meaning(kerf_line_id id) const;
    std::string id_now(uint64_t number) const;
    void explain(const Meaning& meaning, kit::Verdict& verdict) const;
    std::vector<kit::LineSpan> changes_within(kit::LineSpan range, Version shown_at) const;
    bool was_shown(Serial first, uint64_t count, Version since) const;

    const FileRecord& record_;
    const kit::Lines& lines_;
    const Asker& asker_;
};

}  // namespace kerf::lines
