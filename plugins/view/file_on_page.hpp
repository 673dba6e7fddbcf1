#pragma once

#include "arguments.hpp"
#include "kerf/kit/page.hpp"

namespace kerf::viewing {

struct Image {
    std::string_view type;
    std::string bytes;
};

/// Puts ranges of one file on a page, or with none the whole file. An image goes to `images`. False if the budget cut
/// it short.
bool put_file(const Call& call, kit::Page& page, const Path& file, const Arguments& args,
              const std::vector<Range>& ranges, bool deltas, std::vector<Image>& images);

}  // namespace kerf::viewing
