// Keeps the history within its limits.
#include "store.hpp"

namespace kerf::history {

void Store::drop(uint64_t sequence) {
    database_.run("UPDATE usage SET bytes = bytes - coalesce((SELECT bytes FROM changes WHERE sequence = ?), 0)",
                  sequence);
    database_.run("DELETE FROM steps WHERE change = ?", sequence);
    database_.run("DELETE FROM changes WHERE sequence = ?", sequence);
}

void Store::prune(uint64_t newest) {
    while (true) {
        const uint64_t expired = database_.number(
            "SELECT sequence FROM (SELECT * FROM changes WHERE state != 0 ORDER BY sequence LIMIT 1) WHERE made_at < ?",
            seconds_since_1970(limits_.age));
        if (expired == 0) break;
        drop(expired);
    }
    if (database_.number("SELECT bytes FROM usage") <= limits_.bytes) return;

    // First to go, oldest first, is whatever is not among some file's latest few changes.
    std::vector<uint64_t> order;
    for (Query rows = database_.query(
             "WITH ranked AS (SELECT change, row_number() OVER (PARTITION BY file ORDER BY change DESC) AS place "
             "                FROM steps JOIN changes ON sequence = change WHERE state = 1) "
             "SELECT sequence FROM changes WHERE state != 0 AND id != ? "
             "ORDER BY sequence IN (SELECT change FROM ranked WHERE place <= ?), sequence",
             newest, limits_.changes_per_file);
         rows.step();) {
        order.push_back(rows.number(0));
    }
    // Going a little below the limit saves ranking again at the very next edit.
    const uint64_t goal = limits_.bytes - limits_.bytes / 64;
    for (auto next = order.begin(); next != order.end() && database_.number("SELECT bytes FROM usage") > goal; ++next)
        drop(*next);
}

void Store::give_back_space() {
    // Some free pages are kept for the next changes, as moving pages is slow.
    constexpr uint64_t spare_pages = 4096;
    const uint64_t free_pages = database_.number("PRAGMA freelist_count");
    if (free_pages > spare_pages && free_pages > database_.number("PRAGMA page_count") / 2)
        database_.run_script("PRAGMA incremental_vacuum");
}

}  // namespace kerf::history
