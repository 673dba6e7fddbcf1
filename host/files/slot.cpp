#include "files/slot.hpp"

#include <algorithm>

#include "files/file_state.hpp"
#include "files/folders_above.hpp"

namespace kerf::host {
namespace {

/// Whether a write in place, from either state to the other, can have stopped at `bytes`.
bool is_mixture(std::string_view bytes, std::string_view one, std::string_view other) {
    if (one.size() > other.size()) std::swap(one, other);
    if (bytes.size() < one.size() || bytes.size() > other.size()) return false;
    for (size_t at = 0; at < bytes.size(); ++at) {
        // After a power cut, blocks that were added but not yet written read as zeros.
        if (bytes[at] != other[at] && bytes[at] != (at < one.size() ? one[at] : '\0')) return false;
    }
    return true;
}

}  // namespace

Slot::Slot(Location file, Journal& journal, uint32_t index)
    : file_(std::move(file)),
      journal_(&journal),
      index_(index),
      temporary_(kit::join_path(file_.parent().path, journal.temporary_name(index))) {}

void Slot::prepare(const State& state, const kerf_stat& existing, bool durable) {
    kind_ = state.kind;
    replaces_ = existing.kind != KERF_ABSENT;
    const bool rewrites = kind_ == KERF_FILE && existing.kind == KERF_FILE;
    in_place_ = rewrites && existing.links > 1;
    if (kind_ == KERF_ABSENT || in_place_) return;

    staged_ = true;
    if (kind_ == KERF_SYMLINK) return file_.backend->make_symlink(temporary_, state.bytes);
    try {
        const auto writer = file_.backend->create(
            temporary_, rewrites ? Attributes{existing.mode, existing.owner, existing.group, file_.path}
                                 : Attributes{state.mode, state.owner, state.group});
        writer->write(state.bytes);
        writer->finish(durable);
    } catch (const Error& failure) {
        if (!rewrites || failure.status() != KERF_UNSUPPORTED) throw;
        discard();
        in_place_ = true;
    }
}

void Slot::install(const std::function<std::string()>& bytes) {
    Backend& backend = *file_.backend;
    if (kind_ == KERF_ABSENT) {
        touched_ = true;
        return backend.remove(file_.path, false);
    }
    if (!in_place_) {
        try {
            // Set first: a remote rename that reports a failure may have happened all the same.
            touched_ = true;
            backend.rename(temporary_, file_.path, replaces_);
            staged_ = false;
            return;
        } catch (const Error& failure) {
            if (kind_ != KERF_FILE || !replaces_ || failure.status() != KERF_UNSUPPORTED) throw;
        }
        discard();
        in_place_ = true;
    }
    const std::string content = bytes();
    lacked_copy_ = !journal_->secure(index_);
    const auto writer = backend.overwrite(file_.path);
    touched_ = true;
    writer->write(content);
    writer->finish(true);
}

void Slot::discard() {
    if (file_.backend->stat(temporary_).kind != KERF_ABSENT) file_.backend->remove(temporary_, false);
    staged_ = false;
}

bool Slot::restore(const Step& step, const std::function<void(const State&)>& save_torn) {
    discard();
    kerf_stat stat = file_.stat();
    if (stat.kind == KERF_FOLDER || stat.kind == KERF_SPECIAL || stat.bytes > max_state_bytes) return false;
    const State present = read_state(file_, stat);
    if (present.holds_same_as(step.before.borrowed())) return true;
    if (!present.holds_same_as(step.after.borrowed())) {
        if (!step.torn || present.kind != KERF_FILE || !is_mixture(present.bytes, step.before.bytes, step.after.bytes))
            return false;
        if (save_torn) save_torn(present);
    }
    if (present.kind == KERF_ABSENT) make_folders(file_, missing_folders(file_));
    prepare(step.before, stat, true);
    install([&] { return step.before.bytes; });
    return true;
}

}  // namespace kerf::host
