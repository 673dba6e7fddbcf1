#pragma once

#include <functional>

#include "files/journal.hpp"
#include "files/place.hpp"

namespace kerf::host {

/// The file that one step of a change writes, and its temporary twin. Committing, rolling back and recovering all
/// put states in place through this. Failures throw Error with the bare reason.
class Slot {
public:
    Slot(Location file, Journal& journal, uint32_t index);

    /// Writes the temporary file, or finds that `existing` must be written in place.
    void prepare(const State& state, const kerf_stat& existing, bool durable);
    /// Makes the prepared state the file's. `bytes` is asked only for a write in place.
    void install(const std::function<std::string()>& bytes);
    /// Removes the temporary file, if there is one.
    void discard();

    /// Puts `step.before` back, unless someone else has changed the file since. False if it had to be left.
    bool restore(const Step& step, const std::function<void(const State&)>& save_torn = {});

    /// The temporary file, if one was written and has bytes to sync.
    const std::string* staged_file() const { return staged_ && kind_ == KERF_FILE ? &temporary_ : nullptr; }
    /// Whether the file may differ from what it was.
    bool touched() const { return touched_; }
    bool written_in_place() const { return touched_ && in_place_; }
    bool lacked_copy() const { return lacked_copy_; }

private:
    Location file_;
    Journal* journal_;
    uint32_t index_;
    std::string temporary_;
    uint32_t kind_ = KERF_ABSENT;
    bool replaces_ = false;
    bool staged_ = false;
    bool in_place_ = false;
    bool touched_ = false;
    bool lacked_copy_ = false;
};

}  // namespace kerf::host
