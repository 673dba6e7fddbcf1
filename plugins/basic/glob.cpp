#include <fmt/core.h>

#include <algorithm>

#include "kerf/kit/names.hpp"
#include "kerf/kit/tool.hpp"
#include "paging.hpp"
#include "tools.hpp"

namespace kerf::basic {
namespace {

struct Glob {
    static constexpr auto name = "glob";
    static constexpr auto description =
        "Find files and folders by name, newest first. Hidden and ignored ones are skipped.";
    static constexpr auto kind = reading_tool(KERF_SET_BASIC);

    struct Args : Paging {
        std::string pattern;
        std::string path = ".";
    };
    static void describe(Schema<Args>& schema) {
        schema.required("pattern", &Args::pattern, "As in *.rs (at any depth) or src/**/*.{c,h}")
            .optional("path", &Args::path, "Folder; default the working directory");
        Paging::describe_in(schema);
    }

    struct Found {
        int64_t modified;
        std::string path;

        bool operator<(const Found& other) const {
            return std::tie(other.modified, path) < std::tie(modified, other.path);
        }
    };

    void call(Call& call, const Args& args) const {
        const kit::WalkOptions options{.filter = kit::PathFilter(args.pattern), .use_index = true};
        const Path start = call.files().existing(args.path);
        if (start.kind() != KERF_FOLDER) throw Error(kit::quote_name(start.shown()) + " is not a folder.");

        std::vector<std::vector<Found>> by_worker(start.traits().concurrency);
        const auto report =
            kit::walk(call, start, options, kit::Deadline(call), [&](size_t worker, const kit::WalkEntry& entry) {
                by_worker[worker].push_back(
                    {start.below(entry.relative).stat().modified, kit::join_path(start.shown(), entry.relative)});
            });
        std::vector<Found> found;
        for (auto& some : by_worker) std::move(some.begin(), some.end(), std::back_inserter(found));
        std::sort(found.begin(), found.end());

        kit::Page page(call);
        const uint64_t shown = args.fill(
            found.size(), [&](uint64_t index) { return add_path(page, found[index].path, index == args.offset); });
        note_omissions(page, report, found.size());
        args.reply(call, fmt::format("Showing {} of {} matching paths:", shown, found.size()), page, shown,
                   found.size());
    }
};

}  // namespace

void add_glob(Host& host) { add_tool<Glob>(host); }

}  // namespace kerf::basic
