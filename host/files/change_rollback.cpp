// Takes back a change that failed or was not committed.
#include "files/change.hpp"
#include "files/folders_above.hpp"
#include "files/sync_list.hpp"
#include "log.hpp"

namespace kerf::host {

std::string Change::restore_files() {
    std::string stuck;
    bool one_is_torn = false;
    for (size_t index = flushed_; index-- > 0;) {
        Pending& pending = steps_[index];
        const bool in_place = pending.slot.written_in_place();
        const auto restore = [&] {
            Step step = whole_step(index);
            step.torn = in_place;
            pending.slot.restore(step);
        };
        // The journal marks one file as torn. Another write in place would take that mark from the one that needs it.
        if (pending.slot.touched() && ((in_place && one_is_torn) || guarded(nullptr, restore) != KERF_OK)) {
            guarded(nullptr, [&] { pending.slot.discard(); });
            one_is_torn = one_is_torn || in_place;
            stuck += (stuck.empty() ? "" : ", ") + printed(pending.target.place.shown);
        }
        remove_folders(pending.target.place.location, pending.step.before.folders);
    }
    return stuck;
}

std::string Change::roll_back() {
    closed_ = true;
    bool tidy = true;
    const auto attempt = [&](const auto& work) { tidy = guarded(nullptr, work) == KERF_OK && tidy; };
    SyncList folders;
    // Temporary files go first: on a full disk, restoring needs their room.
    for (size_t index = 0; index < flushed_; ++index) {
        Pending& pending = steps_[index];
        attempt([&] { pending.slot.discard(); });
        if (pending.slot.touched()) folders.add_folders_of(pending.target.place.location, pending.step.before.folders);
    }
    const std::string stuck = restore_files();
    // The journal may forget the old bytes only when a power cut cannot bring the new ones back.
    attempt([&] {
        folders.drop_absent();
        folders.sync();
    });
    journal_.finish(stuck.empty() && tidy ? KERF_CHANGE_DROPPED : KERF_CHANGE_UNFINISHED);
    if (stuck.empty()) return "Nothing was changed.";
    const std::string message =
        "These could not be restored and may hold new bytes: " + kit::abridged(stuck, 1000) + '.';
    log(KERF_LOG_ERROR, message);
    return message + (journal_.exists() ? " The next kerf to start will try again." : "");
}

}  // namespace kerf::host
