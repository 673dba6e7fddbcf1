// Parts of a transcript that fit in a reply. Read as one text, it is stdout, a line "stderr:", and stderr.
#pragma once

#include "transcript.hpp"

namespace kerf::shell {

/// How many rows of each stream have been shown.
using Shown = std::array<uint64_t, 2>;

struct Excerpt {
    std::string text;
    bool whole = true;
};

/// Says how to read on from a row of the one text.
using HowToRead = std::function<std::string(uint64_t offset)>;

/// The rows after `shown`. Of a stream that does not fit, its head and tail around a notice.
Excerpt head_and_tail(const Transcript& transcript, Shown shown, size_t room, const HowToRead& how_to_read);

/// The rows from `offset` on, and a notice if there are more.
std::string page_from(const Transcript& transcript, uint64_t offset, size_t room);

}  // namespace kerf::shell
