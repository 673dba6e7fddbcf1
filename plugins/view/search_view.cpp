#include "search_view.hpp"

#include <fmt/core.h>

#include "kerf/kit/line_memory.hpp"
#include "kerf/kit/names.hpp"
#include "kerf/kit/page.hpp"
#include "kerf/kit/revision.hpp"
#include "kerf/kit/search.hpp"
#include "kerf/kit/utf8.hpp"

namespace kerf::viewing {
namespace {

/// Prints the hits of one file, and returns how many fitted.
size_t print_hits(const Call& call, kit::Page& page, kit::FileHits& file, uint64_t context, bool with_heading) {
    std::vector<kerf_line_id> ids;
    const auto heading = [&] {
        return (page.has_rows() ? "\n" : "") + kit::abridged(kit::quote_name(file.file.shown), page.room() / 2) + ':';
    };
    const auto print = [&](std::span<const kit::HitRow> rows, bool with_context) {
        const auto start = page.mark();
        const size_t known = ids.size();
        bool fits = !with_heading || known > 0 || page.add(heading());
        for (const kit::HitRow& hit : rows) {
            if (!fits || (!hit.matches && !with_context)) continue;
            fits = (!hit.after_gap || context == 0 || !with_context || page.add("--")) && page.add(hit.row);
            ids.push_back(hit.row.id);
        }
        if (fits) return true;
        page.go_back(start);
        ids.resize(known);
        return false;
    };
    const size_t printed =
        kit::each_hit_group(file, context, context, page.room(), [&](std::span<const kit::HitRow> rows) {
            if (print(rows, true)) return true;
            if (page.has_rows()) return false;
            call.hint("`context` was left out where it did not fit in the reply.");
            return print(rows, false);
        });
    if (file.cursor.reader().met_bad_bytes()) page.note_bad_bytes();
    if (!ids.empty() && file.cursor.reader().stat().bytes <= kit::max_edited_bytes) {
        kit::LineMemory(call).shown(file.cursor.text(), KERF_SHOWN_HIT, std::move(ids));
    }
    return printed;
}

uint64_t print_files(kit::Page& page, const kit::Tally& tally, const Arguments& args) {
    uint64_t printed = 0;
    for (uint64_t index = args.offset.value_or(0);
         index < tally.files.size() && printed < args.limit.value_or(UINT64_MAX); ++index, ++printed) {
        const kit::MatchingFile& file = tally.files[index];
        const std::string name = kit::abridged(kit::quote_name(file.shown), printed == 0 ? page.room() / 2 : SIZE_MAX);
        if (!page.add(args.output == Output::count ? fmt::format("{}\t{}", name, file.lines) : name)) break;
    }
    return printed;
}

}  // namespace

void view_matches(const Call& call, const Arguments& args) {
    if (!args.regex && args.content->find('\n') != std::string::npos) {
        throw Error(
            "`content` is matched line by line, so it cannot hold a line break. Search for one of its lines, with "
            "`context`.");
    }
    if (args.start || args.end || !args.lines.entries.empty())
        call.hint("`start`, `end` and `lines` were ignored: a search covers whole files.");
    const kit::Pattern pattern(*args.content, {.regex = args.regex});
    const kit::Query query{pattern, args.walk_options(), args.encoding};
    const std::vector<Path> starts =
        args.paths ? kit::search_starts(call, *args.paths) : kit::search_starts(call, args.path.value_or("."));
    const kit::Tally tally = kit::count_matches(call, starts, query);

    kit::Page page(call);
    const uint64_t offset = args.offset.value_or(0);
    uint64_t printed = 0;
    if (args.output == Output::content) {
        const bool with_heading = starts.size() > 1 || starts[0].kind() == KERF_FOLDER;
        kit::each_file_of_page(call, tally.files, query, offset, args.limit.value_or(UINT64_MAX),
                               [&](kit::FileHits& file) {
                                   const size_t fitted = print_hits(call, page, file, args.context, with_heading);
                                   printed += fitted;
                                   return fitted == file.hits.size();
                               });
    } else {
        printed = print_files(page, tally, args);
    }

    std::string closing = fmt::format("{} matching lines in {} files", tally.lines, tally.files.size());
    const uint64_t total = args.output == Output::content ? tally.lines : tally.files.size();
    if (offset < total && printed < total - offset)
        closing += fmt::format("; {} shown, go on with offset: {}", printed, offset + printed);
    if (offset >= total && total > 0) closing += "; none from this offset on";
    if (total == 0)
        closing += skipped_advice(tally.report) + (tally.skipped_binary ? "; binary files are not searched" : "");
    if (tally.report.partial()) closing += "; totals are lower bounds: " + kit::abridged(tally.report.shortfall());
    if (total == 0 && !args.regex && args.content->find_first_of("|\\") != std::string::npos) {
        call.hint("`content` was taken literally. For a regular expression, add regex: true.");
    }
    page.notice(closing, printed > 0);
    call.reply(page.finish());
}

}  // namespace kerf::viewing
