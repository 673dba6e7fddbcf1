#include "listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "kerf/kit/lines.hpp"
#include "kerf/kit/names.hpp"
#include "kerf/kit/page.hpp"
#include "kerf/kit/task_pool.hpp"
#include "kerf/kit/text_reader.hpp"

namespace kerf::viewing {
namespace {

struct Entry {
    std::string relative;  // a folder's ends in "/", which sorts it just before what it holds
    uint32_t kind;
    int64_t bytes;
    bool empty;
    size_t depth;
    std::string row = {};  // once it is worked out
};

class Listing {
public:
    Listing(const Call& call, const Path& folder, const Arguments& args)
        : folder_(folder),
          args_(args),
          options_(args.walk_options()),
          traits_(folder.traits()),
          deadline_(call),
          page_(call) {
        if (traits_.slow != 0 && !args.max_depth && !args.pattern) options_.max_depth = 1;
        std::vector<std::vector<Entry>> found(traits_.concurrency);
        report_ = kit::walk(call, folder, options_, deadline_, [&](size_t worker, const kit::WalkEntry& entry) {
            const auto depth = static_cast<size_t>(std::count(entry.relative.begin(), entry.relative.end(), '/')) + 1;
            found[worker].push_back({std::string(entry.relative) + (entry.kind == KERF_FOLDER ? "/" : ""), entry.kind,
                                     entry.bytes, entry.empty, depth});
        });
        for (auto& some : found) std::move(some.begin(), some.end(), std::back_inserter(entries_));
    }

    std::string show() {
        size_t deepest = 1;
        for (const Entry& entry : entries_) deepest = std::max(deepest, entry.depth);
        const bool paged = args_.pattern || args_.limit || args_.offset;
        size_t depth = options_.max_depth;
        if (!paged && !fits(depth)) {
            for (depth = std::min(depth, deepest); depth > 1 && !fits(depth);) --depth;
        }
        show_page(rows_to(depth), depth);
        if (report_.partial()) page_.notice("totals are lower bounds: " + report_.shortfall());
        return page_.finish();
    }

private:
    /// The rows of a listing that enters no folder at `depth`, in no order.
    std::vector<Entry*> rows_to(size_t depth) {
        std::vector<Entry*> rows;
        for (Entry& entry : entries_) {
            if (entry.depth == depth || (entry.depth < depth && (entry.kind != KERF_FOLDER || entry.empty)))
                rows.push_back(&entry);
        }
        return rows;
    }

    bool fits(size_t depth) {
        const std::vector<Entry*> rows = rows_to(depth);
        // The names alone rule out most depths, without opening a file.
        size_t bytes = 0;
        for (const Entry* entry : rows) bytes += entry->relative.size() + (entry->kind == KERF_FILE ? 7 : 1);
        if (bytes >= page_.room()) return false;
        describe(rows);
        bytes = 0;
        for (const Entry* entry : rows) bytes += entry->row.size() + 1;
        return bytes < page_.room();
    }

    void describe(std::span<Entry* const> rows) {
        std::vector<kit::ReadBuffer> buffers(traits_.concurrency);
        kit::for_each_in_parallel(
            rows.size(), std::min<size_t>(traits_.concurrency, 1 + rows.size() / 16), [&](size_t worker, size_t index) {
                Entry& entry = *rows[index];
                if (!entry.row.empty()) return;
                entry.row = kit::quote_name(kit::join_path(folder_.shown(), entry.relative));
                try {
                    if (entry.kind == KERF_FILE) entry.row += measure(entry, buffers[worker]);
                    if (entry.kind == KERF_SYMLINK)
                        entry.row += " -> " + kit::quote_name(folder_.below(entry.relative).link_target());
                } catch (const kit::Deadline::Expired&) {
                    entry.row += "\t(not counted within 45 s)";
                } catch (const Error& failure) {
                    if (failure.status() == KERF_CANCELLED || failure.status() == KERF_UNSUPPORTED) throw;
                    entry.row += "\t(unreadable)";
                }
            });
    }

    std::string measure(const Entry& entry, kit::ReadBuffer& buffer) const {
        const auto tokens = [](uint64_t bytes) { return (bytes + 3) / 4; };
        if (traits_.slow != 0 && entry.bytes >= 0) return fmt::format("\t{}B\t~{}t", entry.bytes, tokens(entry.bytes));
        deadline_.check();
        kit::TextReader reader(folder_.below(entry.relative).open(), args_.encoding, buffer);
        if (reader.is_binary()) return "\t(binary)";
        uint64_t lines = 0;
        while (const auto chunk = reader.next()) {
            if (chunk->ends_line) lines += kit::count_lines(chunk->text);
            deadline_.check();
        }
        return fmt::format("\t{}L\t~{}t", lines, tokens(reader.stat().bytes));
    }

    /// Puts in order and describes the rows from `first` on that are likely to fit. Returns where they end.
    size_t prepare(std::vector<Entry*>& rows, size_t first, size_t end) {
        constexpr size_t most_rows = 2048;
        constexpr size_t usual_counts = 11;  // a little under the bytes that a file's row adds to its name
        const auto by_path = [](const Entry* left, const Entry* right) { return left->relative < right->relative; };
        const auto at = [&](size_t index) { return rows.begin() + static_cast<ptrdiff_t>(index); };
        end = std::min(end, first + most_rows);
        if (first > 0) std::nth_element(rows.begin(), at(first), rows.end(), by_path);
        std::partial_sort(at(first), at(end), rows.end(), by_path);
        size_t last = first;
        for (size_t bytes = 0; last < end && (last == first || bytes <= page_.room()); ++last)
            bytes += kit::join_path(folder_.shown(), rows[last]->relative).size() +
                     (rows[last]->kind == KERF_FILE ? usual_counts : 1);
        describe(std::span(rows).subspan(first, last - first));
        return last;
    }

    void show_page(std::vector<Entry*> rows, size_t depth) {
        const size_t first = std::min<uint64_t>(args_.offset.value_or(0), rows.size());
        const size_t end = first + std::min<uint64_t>(args_.limit.value_or(SIZE_MAX), rows.size() - first);
        size_t next = first;
        for (size_t prepared = first; next < end; ++next) {
            if (next == prepared) prepared = prepare(rows, next, end);
            if (!page_.add(rows[next]->row) &&
                (next > first || !page_.add(rows[next]->row.substr(0, page_.room() / 2) + "…")))
                break;
        }

        const auto files = std::count_if(entries_.begin(), entries_.end(),
                                         [](const Entry& entry) { return entry.kind != KERF_FOLDER; });
        const bool folded =
            std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) { return entry.depth > depth; });
        if (rows.empty()) {
            page_.notice((args_.pattern ? "no path matches" : "no files") + skipped_advice(report_));
        } else if (first > 0 || next < rows.size()) {
            const std::string more =
                fmt::format("; go on with {}offset: {}", folded ? fmt::format("max_depth: {}, ", depth) : "", next);
            page_.notice(fmt::format("{} of {} entries{}", next - first, rows.size(), next < rows.size() ? more : ""));
        } else if (folded) {
            page_.notice(
                fmt::format("{} in all, too many to list: shown to depth {}. Name a folder or a pattern, or page "
                            "through all with offset: 0",
                            kit::counted(files, "file"), depth));
        }
    }

    const Path& folder_;
    const Arguments& args_;
    kit::WalkOptions options_;
    kerf_traits traits_;
    kit::Deadline deadline_;
    kit::Page page_;
    kit::WalkReport report_;
    std::vector<Entry> entries_;
};

}  // namespace

void view_folder(const Call& call, const Path& folder, const Arguments& args) {
    call.reply(Listing(call, folder, args).show());
}

}  // namespace kerf::viewing
