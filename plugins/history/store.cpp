#include "store.hpp"

#include <fmt/core.h>

#include "difference.hpp"

namespace kerf::history {
namespace {

/// The values of changes.state. They are stored, so they never change.
enum State : uint64_t { unfinished_state = 0, undoable_state = 1, retired_state = 2 };

constexpr uint64_t row_overhead = 128;

constexpr auto schema = R"(
CREATE TABLE changes (
    sequence INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    made_at INTEGER NOT NULL,
    state INTEGER NOT NULL,
    reverts INTEGER NOT NULL,
    in_place INTEGER,
    bytes INTEGER NOT NULL);
CREATE INDEX unfinished_changes ON changes (sequence) WHERE state = 0;
CREATE TABLE steps (
    change INTEGER NOT NULL,
    number INTEGER NOT NULL,
    file BLOB NOT NULL,
    old_kind INTEGER NOT NULL, mode INTEGER NOT NULL, owner INTEGER NOT NULL, grp INTEGER NOT NULL,
    old_folders INTEGER NOT NULL,
    new_kind INTEGER NOT NULL, same_start INTEGER NOT NULL, same_end INTEGER NOT NULL,
    new_middle BLOB NOT NULL,
    old_bytes BLOB NOT NULL,
    UNIQUE (change, number));
CREATE INDEX steps_by_file ON steps (file, change);
CREATE TABLE usage (bytes INTEGER NOT NULL);
INSERT INTO usage VALUES (0);
PRAGMA user_version = 1;
)";

}  // namespace

Store::Store(const std::string& file, Limits limits)
    : database_(file.empty() ? ":memory:" : file), limits_(limits), on_disk_(!file.empty()) {
    const uint64_t version = known_version();
    if (version == 0) database_.run_script("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL");
    database_.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216; "
        "PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY");
    if (version == 0) database_.transaction(false, [&] { database_.run_script(schema); });
}

uint64_t Store::seconds_since_1970(std::chrono::seconds ago) {
    return std::chrono::duration_cast<std::chrono::seconds>(std::chrono::system_clock::now().time_since_epoch() - ago)
        .count();
}

uint64_t Store::known_version() {
    const uint64_t version = database_.number("PRAGMA user_version");
    if (version > format_version) throw DatabaseError("it was written by a newer kerf", 0);
    return version;
}

void Store::record(uint64_t change, uint64_t reverts, std::span<const kerf_step> steps, uint64_t bytes_to_come) {
    std::vector<Difference> differences;
    uint64_t bytes = 0;
    for (const kerf_step& step : steps) {
        const Difference& difference = differences.emplace_back(view(step.before->bytes), view(step.after->bytes));
        bytes += step.before->bytes.size + difference.middle.size() + 2 * step.file.size + row_overhead;
    }
    const std::lock_guard lock(mutex_);
    database_.transaction(false, [&] {
        known_version();  // a newer kerf may have converted it since it was opened
        // An undo is never refused for its size: what could be done must be possible to take back.
        if (reverts == 0 && database_.number("SELECT bytes FROM changes WHERE id = ?", change) + bytes + bytes_to_come >
                                limits_.bytes) {
            throw Error(fmt::format(
                "The change is too big for the undo history, whose limit is {} MiB. Make it in smaller parts.",
                limits_.bytes >> 20U));
        }
        const uint64_t sequence = database_.number(
            "INSERT INTO changes (id, made_at, state, reverts, bytes) VALUES (?, ?, 0, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET bytes = bytes + excluded.bytes RETURNING sequence",
            change, seconds_since_1970(), reverts, bytes);
        database_.run("UPDATE usage SET bytes = bytes + ?", bytes);
        for (size_t index = 0; index < steps.size(); ++index) {
            const kerf_step& step = steps[index];
            const kerf_state& old = *step.before;
            const Difference& difference = differences[index];
            database_.run("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", sequence, step.index,
                          view(step.file), old.kind, old.mode, old.owner, old.group, old.folders, step.after->kind,
                          difference.same_start, difference.same_end, difference.middle, view(old.bytes));
        }
    });
}

void Store::secure(uint64_t change, uint32_t in_place) {
    const std::lock_guard lock(mutex_);
    database_.transaction(true, [&] {
        // An update that changed nothing would write nothing, and so sync nothing.
        database_.run("UPDATE changes SET in_place = NULL WHERE id = ?", change);
        database_.run("UPDATE changes SET in_place = ? WHERE id = ?", in_place, change);
    });
}

void Store::finish(uint64_t change, uint32_t outcome) {
    if (outcome == KERF_CHANGE_UNFINISHED) return;
    const std::lock_guard lock(mutex_);
    // Were the end of a secured change lost in a power cut, recovery could take back what was acknowledged.
    const bool was_secured = database_.number("SELECT in_place IS NOT NULL FROM changes WHERE id = ?", change) != 0;
    database_.transaction(was_secured, [&] {
        if (outcome == KERF_CHANGE_DROPPED)
            return drop(database_.number("SELECT sequence FROM changes WHERE id = ?", change));
        const uint64_t reverts =
            outcome == KERF_CHANGE_DONE ? database_.number("SELECT reverts FROM changes WHERE id = ?", change) : 0;
        const State state = outcome == KERF_CHANGE_DONE && reverts == 0 ? undoable_state : retired_state;
        database_.run("UPDATE changes SET state = ? WHERE id = ?", state, change);
        if (reverts != 0) database_.run("UPDATE changes SET state = ? WHERE id = ?", retired_state, reverts);
        prune(change);
        give_back_space();
    });
}

std::vector<uint64_t> Store::unfinished() {
    const std::lock_guard lock(mutex_);
    std::vector<uint64_t> changes;
    for (Query rows = database_.query("SELECT id FROM changes WHERE state = 0 ORDER BY sequence DESC"); rows.step();)
        changes.push_back(rows.number(0));
    return changes;
}

bool Store::is_unfinished(uint64_t change) {
    const std::lock_guard lock(mutex_);
    return database_.number("SELECT state = 0 FROM changes WHERE id = ?", change) != 0;
}

uint64_t Store::latest(std::string_view file) {
    const std::lock_guard lock(mutex_);
    return database_.number(
        "SELECT id FROM steps JOIN changes ON sequence = change WHERE file = ? AND state = 1 AND made_at >= ? "
        "ORDER BY change DESC LIMIT 1",
        file, seconds_since_1970(limits_.age));
}

std::vector<std::string> Store::files(uint64_t change) {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> files;
    for (Query rows = database_.query(
             "SELECT file FROM changes JOIN steps ON change = sequence WHERE id = ? ORDER BY number", change);
         rows.step();) {
        files.emplace_back(rows.bytes(0));
    }
    return files;
}

void Store::load(uint64_t change, uint32_t index, const std::function<void(const kerf_step&)>& receive) {
    const std::lock_guard lock(mutex_);
    Query row = database_.query(
        "SELECT old_kind, mode, owner, grp, old_folders, new_kind, in_place IS number, same_start, same_end, file, "
        "new_middle, old_bytes, state = 0 AND EXISTS ("
        "    SELECT 1 FROM steps AS later JOIN changes AS its ON its.sequence = later.change "
        "    WHERE later.file = steps.file AND later.change > steps.change AND its.state = 1) "
        "FROM changes JOIN steps ON change = sequence WHERE id = ? AND number = ?",
        change, index);
    if (!row.step()) throw Error("That change is no longer in the undo history.", KERF_NOT_FOUND);
    const auto small = [&](int column) { return static_cast<uint32_t>(row.number(column)); };
    const std::string_view old_bytes = row.bytes(11);
    const uint64_t same_start = row.number(7);
    const uint64_t same_end = row.number(8);
    if (same_start > old_bytes.size() || same_end > old_bytes.size() - same_start)
        throw Error("That change is damaged in the undo history.");
    const std::string new_bytes = std::string(old_bytes.substr(0, same_start))
                                      .append(row.bytes(10))
                                      .append(old_bytes.substr(old_bytes.size() - same_end));

    const kerf_state before{sizeof before, small(0), small(1), small(2), small(3), small(4), borrow(old_bytes)};
    const kerf_state after{sizeof after, small(5), KERF_KEEP, KERF_KEEP, KERF_KEEP, 0, borrow(new_bytes)};
    receive({sizeof(kerf_step), index, small(6), borrow(row.bytes(9)), row.number(12) != 0 ? &after : &before, &after});
}

}  // namespace kerf::history
