#include "undo_move.hpp"

#include <fmt/core.h>

#include "kerf/kit/names.hpp"

namespace kerf::editing {

void undo_move(const Call& call, uint64_t change, const Path& to, const Path& from, const State& replaced,
               const kit::EditOptions& options, bool force) {
    const std::string old_name = kit::quote_name(from.shown());
    const std::string new_name = kit::quote_name(to.shown());
    const bool restores = replaced.kind != KERF_ABSENT;
    if (to.kind() == KERF_ABSENT) {
        if (!force) {
            throw Error(fmt::format(
                "{} has since been removed, so it cannot be moved back to {}. Send force: true to undo the rest.",
                new_name, old_name));
        }
        kit::Edit edit(call, {to}, options, change);
        edit.put(0, replaced.borrowed(),
                 restores ? "Restored " + new_name + '.' : "Passed over the move to " + new_name + '.',
                 kit::Edit::Telling::summary);
        return edit.commit();
    }
    if (from.kind() != KERF_ABSENT && !force)
        throw Error(fmt::format("{} cannot be moved back, as there is a new {}. Send force: true to replace that.",
                                new_name, old_name));

    const kerf_state left_behind = replaced.borrowed();
    const uint32_t flags = (force ? KERF_REPLACE : 0) | (options.dry_run ? KERF_DRY_RUN : 0);
    checked(call.host().writes().move, call.handle(), to.handle(), from.handle(), flags, change, &left_behind);
    call.reply(fmt::format("{} {} back to {}{}.", options.dry_run ? "Would move" : "Moved", new_name, old_name,
                           restores ? ", restoring the file that it replaced" : ""));
}

}  // namespace kerf::editing
