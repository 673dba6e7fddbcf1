#include <algorithm>
#include <unordered_set>

#include "kerf/kit/names.hpp"
#include "kerf/kit/search.hpp"
#include "scanner.hpp"

namespace kerf::kit {
namespace {

/// One thread's share of the first pass.
class alignas(64) Counter {
public:
    Counter(const Query& query, const Deadline& deadline) : query_(query), scanner_(query.pattern, deadline) {}

    /// False if the file is binary.
    bool count(File file, const Path& start, std::string_view relative, const Parts* parts = nullptr) {
        const kerf_stat stat = file.stat();
        const auto lines =
            parts != nullptr && parts->hold_for(stat) ? count_in(file, parts->ranges) : count_all(std::move(file));
        if (lines && *lines > 0)
            found.push_back(
                {&start, std::string(relative), join_path(start.shown(), relative), *lines, stat.bytes, stat.modified});
        return lines.has_value();
    }

    std::vector<MatchingFile> found;

private:
    std::optional<uint64_t> count_all(File file) {
        TextReader reader(std::move(file), query_.encoding, buffer_, scanner_.hold());
        if (reader.is_binary()) return std::nullopt;
        return scanner_.count([&] { return reader.next(); });
    }

    uint64_t count_in(File& file, std::span<const kerf_index_range> ranges) {
        auto next = ranges.begin();
        return scanner_.count([&]() -> std::optional<Chunk> {
            if (next == ranges.end()) return std::nullopt;
            const kerf_index_range range = *next++;
            buffer_.reserve(range.bytes, 0);
            file.seek(range.offset);
            return Chunk{{buffer_.data(), file.read(buffer_.data(), range.bytes)}};
        });
    }

    const Query& query_;
    Scanner scanner_;
    ReadBuffer buffer_;
};

void drop_repeats(std::vector<MatchingFile>& files) {
    std::unordered_set<std::string> seen;
    std::erase_if(files, [&](const MatchingFile& file) {
        return !seen.insert(join_path(file.start->real(), file.relative)).second;
    });
}

}  // namespace

Tally count_matches(const Call& call, std::span<const Path> starts, const Query& query) {
    Encoding::of("", query.encoding);  // a bad name is an error even where there is no file
    const Deadline deadline(call);
    // The index knows neither other encodings nor what spans lines.
    const Needs nothing;
    WalkOptions options = query.walk;
    options.needs = query.encoding || query.pattern.multiline() ? &nothing : &query.pattern.needs();
    Tally tally;
    std::vector<Counter> counters;
    for (const Path& start : starts) {
        while (counters.size() < start.traits().concurrency) counters.emplace_back(query, deadline);
        if (start.kind() != KERF_FOLDER) {
            tally.skipped_binary |= !counters[0].count(start.open(), start, "");
            continue;
        }
        try {
            tally.report.add(walk(call, start, options, deadline, [&](size_t worker, const WalkEntry& entry) {
                if (entry.kind == KERF_FILE)
                    counters[worker].count(entry.folder.open(entry.name), start, entry.relative, entry.parts);
            }));
        } catch (const Deadline::Expired&) {
            tally.report.timed_out = true;
        }
    }
    for (Counter& counter : counters)
        std::move(counter.found.begin(), counter.found.end(), std::back_inserter(tally.files));
    std::sort(tally.files.begin(), tally.files.end(),
              [](const MatchingFile& left, const MatchingFile& right) { return left.shown < right.shown; });
    if (starts.size() > 1) drop_repeats(tally.files);
    for (const MatchingFile& file : tally.files) tally.lines += file.lines;
    return tally;
}

}  // namespace kerf::kit
