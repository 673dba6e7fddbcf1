// What read, grep and glob share: `limit`, `offset`, and a counting line above the page.
#pragma once

#include "kerf/kit/page.hpp"
#include "kerf/kit/schema.hpp"
#include "kerf/kit/walk.hpp"

namespace kerf::basic {

struct Paging {
    uint64_t limit = 100;
    uint64_t offset = 0;

    template <class Args>
    static void describe_in(Schema<Args>& schema) {
        schema.optional("limit", &Paging::limit, "How many to show; default 100")
            .optional("offset", &Paging::offset, "How many to skip");
    }

    /// Calls `add(index)` for those of `total` items that are on the page, until it returns false. Returns how many
    /// it accepted.
    uint64_t fill(uint64_t total, const std::function<bool(uint64_t)>& add) const;
    /// Replies with `heading`, the page, and where to go on.
    void reply(const Call& call, const std::string& heading, kit::Page& page, uint64_t shown, uint64_t total) const;
};

/// Adds a line that starts with a path, which is shortened only if a page could never hold it.
bool add_path(kit::Page& page, std::string_view path, bool is_first, std::string_view ending = {});

/// What a walk left out, if that matters to its result.
void note_omissions(kit::Page& page, const kit::WalkReport& report, uint64_t found);

}  // namespace kerf::basic
