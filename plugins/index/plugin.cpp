// The index service: which trees are kept, and which of them a query goes to.
#include <list>

#include "keeper.hpp"
#include "kerf/kit/ascii.hpp"
#include "kerf/kit/names.hpp"
#include "selection.hpp"

namespace kerf::indexing {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t fewest_entries = 500;  // a smaller tree is scanned in a few milliseconds
constexpr size_t most_trees = 8;

size_t memory_option(const Host& host) {
    const std::string_view text = host.option("index-memory");
    const auto mebibytes = kit::parse_number<uint32_t>(text);
    if (!mebibytes) throw Error("--index-memory takes a whole number of MiB, not " + kit::quote_name(text) + '.');
    return size_t{*mebibytes} << 20U;
}

/// The tree's thread has low priority, so on a busy machine it may be slow to let go. A search then goes without.
std::unique_lock<std::timed_mutex> lock_soon(Tree& tree) {
    return {tree.mutex, std::chrono::system_clock::now() + 50ms};
}

class Service {
public:
    explicit Service(const Host& host) : host_(host) {
        host.add_service(KERF_INDEX_SERVICE, &table_);
        host.require<kerf_policy_service>(KERF_POLICY_SERVICE).on_settled(host.handle(), settle, this);
    }

private:
    static kerf_status settle(void* context, const kerf_policy* policy, const kerf_sink* error) {
        auto& self = *static_cast<Service*>(context);
        self.has_several_mounts_ = adopt(policy).root_count > 1;
        return guarded(error, [&] { self.memory_ = memory_option(self.host_); });
    }

    static kerf_status select(void* context, kerf_call* call, const kerf_path* start, const kerf_index_query* query,
                              kerf_index_folder_fn receive, void* receiver, const kerf_sink* error) {
        auto& self = *static_cast<Service*>(context);
        bool answered = false;
        const kerf_status status = guarded(error, [&] {
            answered = self.answer(Call(self.host_, call), self.own_copy(start), adopt(query),
                                   [&](const kerf_index_folder& folder) { return receive(receiver, &folder) != 0; });
            if (!answered) put(error, "The index does not cover it.");
        });
        return status == KERF_OK && !answered ? KERF_UNSUPPORTED : status;
    }

    static void walked(void* context, kerf_call* call, const kerf_path* start, uint64_t entries) {
        auto& self = *static_cast<Service*>(context);
        if (entries < fewest_entries || self.memory_ == 0) return;
        guarded(nullptr, [&] {
            if (const auto reason = failure_of([&] { self.consider(Call(self.host_, call), self.own_copy(start)); }))
                self.host_.log(KERF_LOG_INFO, "A tree cannot be indexed: " + *reason);
        });
    }

    Path own_copy(const kerf_path* path) const {
        kerf_path* copy = nullptr;
        checked(host_.reads().below, path, borrow(""), &copy);
        return {host_.reads(), copy};
    }

    /// The innermost tree that holds this real path.
    std::shared_ptr<Keeper> keeper_of(std::string_view real) {
        const std::lock_guard lock(mutex_);
        auto best = keepers_.end();
        for (auto keeper = keepers_.begin(); keeper != keepers_.end(); ++keeper) {
            const std::string& top = (*keeper)->tree().top();
            if (kit::path_below(top, real) && (best == keepers_.end() || top.size() > (*best)->tree().top().size()))
                best = keeper;
        }
        if (best == keepers_.end()) return nullptr;
        keepers_.splice(keepers_.begin(), keepers_, best);
        return keepers_.front();
    }

    bool answer(const Call& call, const Path& start, const kerf_index_query& query,
                const std::function<bool(const kerf_index_folder&)>& receive) {
        const auto keeper = keeper_of(start.real());
        if (!keeper) return false;
        Tree& tree = keeper->tree();
        const auto lock = lock_soon(tree);
        if (!lock) return false;
        const Tree::Access access = tree.catch_up(call.files());
        const std::string_view relative = kit::path_below(tree.top(), start.real()).value();
        // Under another of its names, a folder has other mounts in it.
        const bool answered = (!has_several_mounts_ || start.full() == kit::join_path(access.top.full(), relative)) &&
                              indexing::select(tree, access, start, relative, query, receive);
        if (tree.has_news()) keeper->wake();
        return answered;
    }

    bool is_in_hand(std::string_view real) {
        const auto keeper = keeper_of(real);
        if (!keeper) return false;
        Tree& tree = keeper->tree();
        const auto lock = lock_soon(tree);
        if (!lock) return true;
        const std::string_view relative = kit::path_below(tree.top(), real).value();
        const Folder& nearest = tree.toward(relative);
        return nearest.relative == relative || nearest.state != Folder::State::current;
    }

    void consider(const Call& call, const Path& start) {
        const std::string top(start.real());
        if (call.session_is(KERF_SESSION_ONE_CALL) || !top.starts_with('/')) return;
        if (is_too_wide(top) || !shows_all_changes(top) || is_in_hand(top)) return;

        Keepers dropped;  // their threads are waited for once the lock is released
        const std::lock_guard lock(mutex_);
        if (std::any_of(keepers_.begin(), keepers_.end(),
                        [&](const auto& other) { return other->tree().top() == top; }))
            return;
        if (!allowances_) allowances_.emplace(memory_);
        for (auto next = keepers_.begin(); next != keepers_.end();) {
            const auto other = next++;
            if (kit::path_below(top, (*other)->tree().top())) dropped.splice(dropped.end(), keepers_, other);
        }
        // The tree that was searched longest ago makes room.
        const bool is_crowded = dropped.empty() && allowances_->memory.left() < memory_ / 8;
        if (keepers_.size() >= most_trees || (is_crowded && keepers_.size() > 1))
            dropped.splice(dropped.end(), keepers_, std::prev(keepers_.end()));
        keepers_.push_front(std::make_shared<Keeper>(host_, top, *allowances_));
    }

    using Keepers = std::list<std::shared_ptr<Keeper>>;

    const Host& host_;
    const kerf_index_service table_{sizeof table_, this, select, walked};
    size_t memory_ = 0;
    bool has_several_mounts_ = false;
    std::mutex mutex_;
    std::optional<Allowances> allowances_;
    Keepers keepers_;  // the last to be used comes first
};

void start(Host& host) { host.keep<Service>(host); }

}  // namespace
}  // namespace kerf::indexing

KERF_PLUGIN(kerf::indexing::start, .capabilities = KERF_CAN_READ,
            .options = {{"index-memory", "MIB", "200", "Most memory for the search index; 0 turns it off"}})
