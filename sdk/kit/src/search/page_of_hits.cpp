#include <algorithm>

#include "kerf/kit/search.hpp"
#include "kerf/kit/task_pool.hpp"
#include "scanner.hpp"

namespace kerf::kit {
namespace {

constexpr size_t batch_files = 64;
constexpr size_t batch_bytes = 2 << 20;
constexpr size_t batch_lines = 200;

/// A file of the page, read and searched ahead of its turn.
struct Fetch {
    const MatchingFile* file;
    uint64_t skip, limit;
    std::unique_ptr<LineCursor> cursor = {};
    std::vector<Hit> hits = {};
};

void perform(Fetch& fetch, const Call& call, const Query& query, const Deadline& deadline) {
    Scanner scanner(query.pattern, deadline);
    const Path path = fetch.file->path();
    const size_t hold = path.traits().slow != 0 ? std::max<size_t>(1 << 20, scanner.hold()) : LineCursor::default_hold;
    try {
        fetch.cursor = std::make_unique<LineCursor>(call, path, query.encoding, hold);
    } catch (const Error& fault) {
        if (fault.status() == KERF_NOT_FOUND) return;  // removed since the first pass
        throw;
    }
    fetch.hits = scanner.locate([&] { return fetch.cursor->next_chunk(); }, fetch.skip, fetch.limit);
    fetch.cursor->rewind();
}

}  // namespace

void each_file_of_page(const Call& call, std::span<const MatchingFile> files, const Query& query, uint64_t offset,
                       uint64_t limit, const std::function<bool(FileHits&)>& show) {
    const Deadline deadline(call);
    // No row is shorter than this, which bounds the hits worth locating.
    limit = std::min<uint64_t>(limit, call.budget() / 2);
    while (!files.empty() && limit > 0) {
        const kerf_traits traits = files.front().start->traits();
        std::vector<Fetch> batch;
        uint64_t bytes = 0, lines = 0;
        // What is read past the end of the page is wasted.
        const auto has_room = [&] {
            if (traits.slow != 0) return batch.size() < traits.concurrency;
            return batch.size() < batch_files && bytes < batch_bytes && lines < batch_lines;
        };
        for (; !files.empty() && limit > 0 && has_room(); files = files.subspan(1)) {
            const uint64_t skip = std::min(offset, files.front().lines);
            const uint64_t take = std::min(limit, files.front().lines - skip);
            offset -= skip;
            limit -= take;
            if (take == 0) continue;
            batch.push_back({&files.front(), skip, take});
            bytes += files.front().bytes;
            lines += take;
        }
        const size_t width =
            traits.slow != 0 ? traits.concurrency : std::min<size_t>(traits.concurrency, 1 + batch.size() / 8);
        for_each_in_parallel(batch.size(), width,
                             [&](size_t, size_t index) { perform(batch[index], call, query, deadline); });
        for (Fetch& fetch : batch) {
            if (fetch.hits.empty()) continue;
            FileHits hits{*fetch.file, *fetch.cursor, std::move(fetch.hits)};
            if (!show(hits)) return;
        }
    }
}

size_t each_hit_group(FileHits& file, uint64_t before, uint64_t after, size_t max_bytes,
                      const std::function<bool(std::span<const HitRow>)>& show) {
    uint64_t previous = 0;
    for (size_t index = 0; index < file.hits.size(); ++index) {
        const Hit& hit = file.hits[index];
        const uint64_t next = index + 1 < file.hits.size() ? file.hits[index + 1].number : UINT64_MAX;
        const uint64_t first = std::max(previous + 1, hit.number - std::min(before, hit.number));
        const uint64_t last = hit.number + std::min(after, next - hit.number - 1);
        std::vector<HitRow> rows;
        size_t bytes = 0;
        for (uint64_t number = first; number <= last; ++number) {
            // Context that cannot fit anyway is not gathered.
            if (bytes > max_bytes && number > hit.number) break;
            if (bytes > max_bytes) number = hit.number;
            auto row = file.cursor.row(number, {.near_byte = number == hit.number ? hit.column : 0});
            if (!row) break;
            bytes += row->text.size() + 1;
            rows.push_back({std::move(*row), number == hit.number, previous > 0 && number > previous + 1});
            previous = number;
        }
        if (!show(rows)) return index;
    }
    return file.hits.size();
}

}  // namespace kerf::kit
