// The lines service: see kerf/abi/lines.h.
#include <algorithm>

#include "judge.hpp"
#include "kerf/plugin.hpp"
#include "session_memory.hpp"

namespace kerf::lines {
namespace {

// With the allocator's overhead and one file's passing diff, a session stays under 64 MiB.
constexpr size_t session_budget = size_t{40} << 20U;
constexpr size_t total_budget = size_t{256} << 20U;
constexpr uint64_t max_editable_lines = uint64_t{1} << 30U;

class Service {
public:
    explicit Service(Host& host) : sessions_(host.sessions()) {
        sessions_.on_end(
            host.handle(), [](void* self, uint64_t session) { static_cast<Service*>(self)->end(session); }, this);
        host.add_service(KERF_LINES_SERVICE, &table_);
    }

private:
    /// Runs `work(memory, asker)` with the calling session's memory locked.
    template <class Work>
    static kerf_status serve(void* context, kerf_call* call, const kerf_sink* error, Work work) {
        return guarded(error, [&] {
            auto& self = *static_cast<Service*>(context);
            const auto [memory, budget] = self.memory_of(self.sessions_.id(call));
            const std::lock_guard lock(memory->mutex);
            const bool shared = (self.sessions_.flags(call) & KERF_SESSION_SHARED) != 0;
            work(*memory, Asker{self.sessions_.arrival(call), self.sessions_.now(call), shared});
            memory->fit_into(budget);
        });
    }

    static kerf_status shown(void* self, kerf_call* call, const kerf_text* given, uint32_t manner,
                             const kerf_line_id* first, uint64_t count, const kerf_sink* error) {
        return serve(self, call, error, [&](SessionMemory& memory, const Asker& asker) {
            const kerf_text text = adopt(given);
            const std::span ids(first, count);
            const auto out_of_order = [](kerf_line_id left, kerf_line_id right) { return left.number >= right.number; };
            if (std::adjacent_find(ids.begin(), ids.end(), out_of_order) != ids.end() ||
                (count > 0 && ids.front().number == 0)) {
                throw Error("Lines were reported out of order.");
            }
            // A file that shrank between two passes over it has no one version for these ids.
            if (text.line_count > max_editable_lines || (count > 0 && ids.back().number > text.line_count)) return;
            memory.find_or_add(text).add_showing(text, manner, ids, static_cast<Service*>(self)->when_sent(call),
                                                 asker);
        });
    }

    static kerf_status check(void* self, kerf_call* call, const kerf_text* given, const kerf_claim* claims,
                             uint64_t count, void (*receive)(void*, const kerf_verdict*), void* context,
                             const kerf_sink* error) {
        return serve(self, call, error, [&](SessionMemory& memory, const Asker& asker) {
            const kerf_text text = adopt(given);
            const kit::Lines lines(view(text.content));
            if (lines.size() != text.line_count)
                throw Error("Ids can be checked only against a text with its content.");
            FileRecord& record = memory.find_or_add(text);
            record.meet(text, asker, true);
            const Judge judge(record, lines, asker);
            for (const kerf_claim& claim : std::span(claims, count)) {
                const kit::Verdict ours = judge.judge(claim);
                const kerf_verdict verdict{sizeof verdict,       ours.granted ? 1U : 0U, ours.lines,
                                           borrow(ours.message), ours.targets.size(),    ours.targets.data()};
                receive(context, &verdict);
            }
        });
    }

    static kerf_status will_edit(void* self, kerf_call* call, const kerf_text* given, const kerf_text* after,
                                 const kerf_hunk* hunks, uint64_t count, uint32_t flags, const kerf_sink* error) {
        return serve(self, call, error, [&](SessionMemory& memory, const Asker& asker) {
            const kerf_text before = adopt(given);
            const bool bulk = (flags & KERF_EDIT_BULK) != 0;
            FileRecord* record = bulk ? memory.find(view(before.file)) : &memory.find_or_add(before);
            if (record == nullptr) return;
            record->meet(before, asker, !bulk);
            record->expect_edit(adopt(after), {hunks, count}, asker);
            memory.announced[call].emplace_back(view(before.file));
        });
    }

    static kerf_status did_edit(void* self, kerf_call* call, uint32_t committed, const kerf_sink* error) {
        return serve(self, call, error, [&](SessionMemory& memory, const Asker& asker) {
            const auto files = memory.announced.extract(call);
            if (!files) return;
            for (const std::string& file : files.mapped()) {
                if (FileRecord* record = memory.find(file)) record->settle_edit(committed != 0, asker);
                memory.fit_into(SIZE_MAX);
            }
        });
    }

    static kerf_status delta(void* self, kerf_call* call, const kerf_text* given,
                             void (*receive)(void*, const kerf_delta*), void* context, const kerf_sink* error) {
        return serve(self, call, error, [&](SessionMemory& memory, const Asker& asker) {
            const kerf_text text = adopt(given);
            FileRecord* record = memory.find(view(text.file));
            const auto ours = record != nullptr ? record->delta(text, asker) : std::nullopt;
            if (!ours) return;
            const kerf_delta result{sizeof result, ours->hunks.size(), ours->hunks.data(), borrow(ours->old_hashes)};
            receive(context, &result);
        });
    }

    Sent when_sent(kerf_call* call) const {
        Sent sent = std::make_shared<std::atomic<uint64_t>>(0);
        const auto done = [](void* context, uint64_t moment) {
            (*std::unique_ptr<Sent>(static_cast<Sent*>(context)))->store(moment);
        };
        sessions_.on_reply(call, done, new Sent(sent));
        return sent;
    }

    /// With the session's budget: many sessions share the total.
    std::pair<std::shared_ptr<SessionMemory>, size_t> memory_of(uint64_t session) {
        const std::lock_guard lock(mutex_);
        auto& memory = memories_[session];
        if (!memory) memory = std::make_shared<SessionMemory>();
        return {memory, std::min(session_budget, total_budget / memories_.size())};
    }

    void end(uint64_t session) {
        const std::lock_guard lock(mutex_);
        memories_.erase(session);
    }

    const kerf_session_service& sessions_;
    const kerf_lines_service table_{sizeof table_, this, shown, check, will_edit, did_edit, delta};
    std::mutex mutex_;
    std::map<uint64_t, std::shared_ptr<SessionMemory>> memories_;
};

void start(Host& host) { host.keep<Service>(host); }

}  // namespace
}  // namespace kerf::lines

KERF_PLUGIN(kerf::lines::start, .capabilities = 0)
