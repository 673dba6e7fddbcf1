#pragma once

#include "file_record.hpp"

namespace kerf::lines {

/// One of the lines that an id was shown for.
struct Reading {
    uint64_t line;  // where it is now; 0 if it is gone, or someone else moved it
    const Showing* showing;
};

/// What one id stands for, going by the replies that were sent before the call arrived.
struct Meaning {
    enum Kind {
        in_place,
        followed,   // the session's own edits moved it to `line`
        ambiguous,  // it may mean `line`, where it moved, or the line now at its number
        moved,      // someone else moved it to `line`
        gone,
        misfit,  // never shown, and the hash is wrong
        stale    // never shown, and the file has changed since the session saw it
    };

    bool is_usable() const { return kind == in_place || kind == followed; }

    kerf_line_id id;
    Kind kind;
    uint64_t line = 0;                   // a present line number
    Version shown_at = 0;                // the version in which it was last shown, or the file last seen
    const Showing* showing = nullptr;    // null if it was never shown
    std::vector<Reading> readings = {};  // of an ambiguous id
};

/// `fits` says whether the id's hash is that of the line now at its number.
Meaning meaning_of(kerf_line_id id, bool fits, const FileRecord& record, const Asker& asker);

}  // namespace kerf::lines
