#include "files/move_steps.hpp"

#include <array>

#include "files/file_state.hpp"
#include "files/folders_above.hpp"
#include "files/slot.hpp"
#include "files/sync_list.hpp"

namespace kerf::host {
namespace {

constexpr size_t piece_bytes = 1 << 20;

bool are_alike(const Location& one, const Location& other) {
    kerf_stat first = one.stat();
    kerf_stat second = other.stat();
    if (first.kind != second.kind || first.bytes != second.bytes) return false;
    if (first.kind == KERF_SYMLINK) return one.backend->read_link(one.path) == other.backend->read_link(other.path);
    if (first.kind != KERF_FILE) return false;
    const std::array readers{one.backend->open(one.path, first), other.backend->open(other.path, second)};
    for (std::array<std::string, 2> buffers;;) {
        const std::string_view piece = next_piece(*readers[0], buffers[0]);
        if (piece != next_piece(*readers[1], buffers[1])) return false;
        if (piece.empty()) return true;
    }
}

}  // namespace

Location temporary_of(const Journal& journal, const Location& file, uint32_t step) {
    return file.parent().below(journal.temporary_name(step));
}

std::string_view next_piece(Reader& reader, std::string& buffer) {
    buffer.resize(piece_bytes);
    size_t filled = 0;
    for (size_t count = 1; count > 0 && filled < buffer.size(); filled += count)
        count = reader.read(buffer.data() + filled, buffer.size() - filled);
    return {buffer.data(), filled};
}

void rename_over(const Location& from, const Location& to, bool exists) {
    try {
        return to.backend->rename(from.path, to.path, exists);
    } catch (const Error& failure) {
        if (!exists || failure.status() != KERF_UNSUPPORTED) throw;
    }
    to.backend->remove(to.path, false);
    to.backend->rename(from.path, to.path, false);
}

void sync_folders(const Location& to, uint32_t new_folders, const Location& from) {
    SyncList folders;
    folders.add_folders_of(to, new_folders);
    folders.add_folders_of(from, 0);
    folders.drop_absent();
    folders.sync();
}

bool settle_move(Journal& journal, const Location& to, const Step& arrival, const Location& from,
                 const Step& departure) {
    Slot arriving(to, journal, arrival_step);
    arriving.discard();
    const State& replaced = arrival.before;
    const bool has_left = from.stat().kind == KERF_ABSENT;
    const bool has_arrived = to.stat().kind != KERF_ABSENT;
    const bool complete = has_arrived && (has_left || (has_state(from, departure.after) && !has_state(to, replaced)));

    const Location left_behind = temporary_of(journal, from, departure_step);
    if (complete && has_left && left_behind.stat().kind != KERF_ABSENT)
        from.backend->rename(left_behind.path, from.path, false);
    Slot(from, journal, departure_step).discard();

    // The history gives KERF_MOVED here once a later change has overtaken this one.
    if (!complete && replaced.kind != KERF_MOVED && !has_state(to, replaced) && (!has_arrived || are_alike(from, to))) {
        if (replaced.kind == KERF_ABSENT) {
            to.backend->remove(to.path, false);
        } else {
            arriving.prepare(replaced, sized<kerf_stat>(), true);
            rename_over(temporary_of(journal, to, arrival_step), to, has_arrived);
        }
    }
    if (!complete) remove_folders(to, replaced.folders);
    sync_folders(to, replaced.folders, from);
    return complete;
}

}  // namespace kerf::host
