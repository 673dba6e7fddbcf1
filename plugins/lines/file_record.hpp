#pragma once

#include <deque>

#include "kerf/kit/diff.hpp"
#include "kerf/kit/line_memory.hpp"
#include "showing.hpp"

namespace kerf::lines {

/// The call that is asking.
struct Asker {
    uint64_t arrival;
    uint64_t now;
    bool shared;  // KERF_SESSION_SHARED
};

/// What one session knows of one file: its present lines, and what it was shown of them and when.
class FileRecord {
public:
    explicit FileRecord(const kerf_text& text) : present_{text.digest, 1, Identity(text.line_count)} {}

    /// Takes `text` as the file's present version. With `keep_lines`, outside changes can be followed from here on.
    void meet(const kerf_text& text, const Asker& asker, bool keep_lines);

    void add_showing(const kerf_text& text, uint32_t manner, std::span<const kerf_line_id> ids, Sent sent,
                     const Asker& asker);

    /// The session's edit of the present version, which is not yet committed.
    void expect_edit(const kerf_text& after, std::span<const kerf_hunk> hunks, const Asker& asker);
    void settle_edit(bool committed, const Asker& asker);

    std::optional<kit::Delta> delta(const kerf_text& text, const Asker& asker);

    const Identity& identity() const { return present_.identity; }
    const std::deque<Showing>& showings() const { return showings_; }
    Version last_outside_change() const { return last_outside_change_; }
    bool removed_by_session(Serial serial) const;

    size_t bytes() const;

private:
    using Keys = std::shared_ptr<const std::vector<kit::LineKey>>;

    struct Snapshot {
        uint64_t digest;
        Version version;
        Identity identity;
        uint64_t replaced_at = 0;
    };
    struct Expected {
        uint64_t digest;
        std::vector<kerf_hunk> hunks;
        Keys keys;
        Author author;
    };

    static Keys keys_of(const kerf_text& text);
    Keys keys_after(const kerf_text& text, std::span<const kerf_hunk> hunks) const;
    const Snapshot* recent_version(const kerf_text& text, const Asker& asker) const;
    void advance(Expected change, const Asker& asker);
    void carry_baseline(const Expected& edit);

    Snapshot present_;
    Keys keys_;  // of the present lines, if they are kept
    // A view takes no lock, so what it read may be replaced before it is reported. That is no outside change.
    std::deque<Snapshot> recent_;
    std::optional<Expected> expected_;
    Version last_outside_change_ = 0;
    std::vector<Segment> removed_by_session_;

    std::deque<Showing> showings_;
    size_t showing_bytes_ = 0;

    Keys baseline_;  // the whole file as the session knows it, for delta views
    Sent baseline_sent_;
};

}  // namespace kerf::lines
