// What making a move shares with settling one that was cut off. Failures throw Error with the bare reason.
#pragma once

#include "files/backend.hpp"
#include "files/journal.hpp"

namespace kerf::host {

// A move's two steps in the journal. Neither holds the moved bytes.
constexpr uint32_t arrival_step = 0;
constexpr uint32_t departure_step = 1;

Location temporary_of(const Journal& journal, const Location& file, uint32_t step);
/// Empty at the end. It lives in `buffer`.
std::string_view next_piece(Reader& reader, std::string& buffer);
/// Not in one step where the backend cannot replace a file. The journal has what is lost meanwhile.
void rename_over(const Location& from, const Location& to, bool exists);
void sync_folders(const Location& to, uint32_t new_folders, const Location& from);

/// Ends a move that was cut off: completes it if the source has gone, and else takes it back. True if it is complete.
bool settle_move(Journal& journal, const Location& to, const Step& arrival, const Location& from,
                 const Step& departure);

}  // namespace kerf::host
