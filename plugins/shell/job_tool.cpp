#include "job_tool.hpp"

#include <fmt/core.h>

#include "kerf/kit/lines.hpp"
#include "kerf/kit/utf8.hpp"
#include "waiting.hpp"

namespace kerf::shell {
namespace {

using namespace std::chrono_literals;

// Several clients give up on a call after a minute.
constexpr uint64_t max_timeout = 50;

std::string list(const Call& call, const std::vector<std::shared_ptr<Job>>& jobs, uint64_t offset) {
    if (offset >= jobs.size()) return jobs.empty() ? "[no jobs]" : "[no jobs from that offset]";
    std::string text;
    for (; offset < jobs.size(); ++offset) {
        const Job& job = *jobs[offset];
        const std::string row = fmt::format("{}\t{}\t{}\n", job.uri(), job.status(), summary_of(job));
        if (text.size() + row.size() > room_for_output(call))
            return fmt::format("{}[{} jobs in all. Go on with offset: {}]", text, jobs.size(), offset);
        text += row;
    }
    return text;
}

Job& find(const std::vector<std::shared_ptr<Job>>& jobs, std::string_view id) {
    if (id.empty()) throw Error("This action needs `id`: a job's id or URI. The action list shows them.");
    for (const auto& job : jobs) {
        if (job->about().id == id || job->uri() == id) return *job;
    }
    throw Error(fmt::format("This session has no job {}. The action list shows those that it has.", kit::abridged(id)));
}

}  // namespace

void JobTool::call(Call& call, const Args& args) const {
    const auto own = jobs->of(call.session());
    if (args.action == Action::list) return call.reply(list(call, own, args.offset));
    Job& job = find(own, kit::trimmed(args.id));
    if (args.action == Action::read) return call.reply(job.page(args.offset, room_for_output(call)));

    if (args.action == Action::kill) {
        job.stop();
        job.wait_until_gone(5s);
    } else {
        if (args.timeout > max_timeout) call.hint("`timeout` is at most 50 seconds. Call again to wait longer.");
        wait_for_ending(call, job, std::chrono::seconds(std::min(args.timeout, max_timeout)));
    }
    // Nobody would see the output, so it must not count as shown.
    call.stop_if_cancelled();
    const std::string status = job.status();
    call.reply(fmt::format("{}: {}\n{}", job.uri(), status, news_of(call, job).text));
}

}  // namespace kerf::shell
