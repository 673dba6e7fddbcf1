// The history service: see kerf/abi/history.h.
#include <deque>

#include "kerf/plugin.hpp"
#include "state_folder.hpp"

namespace kerf::history {
namespace {

class Service {
public:
    explicit Service(Host& host) : folder_(host, std::string(host.option("state-dir"))) {
        host.add_service(KERF_HISTORY_SERVICE, &table_);
    }

private:
    /// A change of this process that is not yet finished. It stays with its store even if that is replaced.
    struct Open {
        std::shared_ptr<Store> store;
        Fd sign_of_life;
    };

    template <class Work>
    static kerf_status serve(void* context, const kerf_sink* error, Work work) {
        return guarded(error, [&] { work(*static_cast<Service*>(context)); });
    }

    /// Runs `work(store)` on the present store, and once more on its replacement if it turns out to be broken.
    template <class Work>
    void with_sound_store(Work work) {
        const auto store = folder_.store();
        try {
            work(store);
        } catch (const DatabaseError& failure) {
            if (failure.is_contention()) throw;
            work(folder_.replace(store, failure));
        }
    }

    /// Null if the change is not open here.
    std::shared_ptr<Store> store_of_open(uint64_t change) {
        const std::lock_guard lock(mutex_);
        const auto found = open_.find(change);
        return found != open_.end() ? found->second.store : nullptr;
    }

    std::shared_ptr<Store> store_of(uint64_t change) {
        const auto store = store_of_open(change);
        return store ? store : folder_.store();
    }

    void keep_open(uint64_t change, Open open) {
        const std::lock_guard lock(mutex_);
        open_.insert_or_assign(change, std::move(open));
    }

    Open close(uint64_t change) {
        const std::lock_guard lock(mutex_);
        auto entry = open_.extract(change);
        return entry ? std::move(entry.mapped()) : Open{};
    }

    static kerf_status record(void* context, uint64_t change, uint64_t reverts, const kerf_step* given, uint32_t count,
                              uint64_t bytes_to_come, const kerf_sink* error) {
        return serve(context, error, [&](Service& self) {
            std::vector<kerf_step> steps;
            std::deque<kerf_state> states;
            for (size_t index = 0; index < count; ++index) {
                kerf_step& step = steps.emplace_back(adopt(given, index));
                step.before = &states.emplace_back(adopt(step.before));
                step.after = &states.emplace_back(adopt(step.after));
            }
            if (const auto store = self.store_of_open(change))
                return store->record(change, reverts, steps, bytes_to_come);
            self.with_sound_store([&](const std::shared_ptr<Store>& store) {
                Open open{store, store->on_disk() ? self.folder_.hold(change, true) : Fd()};
                store->record(change, reverts, steps, bytes_to_come);
                self.keep_open(change, std::move(open));
            });
        });
    }

    static kerf_status secure(void* context, uint64_t change, uint32_t in_place, uint32_t* on_disk,
                              const kerf_sink* error) {
        return serve(context, error, [&](Service& self) {
            const auto store = self.store_of(change);
            store->secure(change, in_place);
            *on_disk = store->on_disk() ? 1 : 0;
        });
    }

    static kerf_status finish(void* context, uint64_t change, uint32_t outcome, const kerf_sink* error) {
        return serve(context, error, [&](Service& self) {
            if (const Open open = self.close(change); open.store) open.store->finish(change, outcome);
        });
    }

    static kerf_status unfinished(void* context, void (*recover)(void*, uint64_t), void* receiver,
                                  const kerf_sink* error) {
        return serve(context, error, [&](Service& self) {
            if (!self.folder_.existing_store()) return;
            self.with_sound_store([&](const std::shared_ptr<Store>& store) {
                if (!store->on_disk() || store->unfinished().empty()) return;
                const Fd turn = self.folder_.hold(recovery_byte, true);
                for (const uint64_t change : store->unfinished()) {
                    Fd sign_of_life = self.folder_.hold(change, false);
                    // Its owner may have finished it, and let go, since the list was read.
                    if (!sign_of_life || !store->is_unfinished(change)) continue;
                    self.keep_open(change, {store, std::move(sign_of_life)});
                    recover(receiver, change);
                    self.close(change);
                }
            });
        });
    }

    static kerf_status latest(void* context, kerf_str file, uint64_t* change, const kerf_sink* error) {
        return serve(context, error, [&](Service& self) {
            self.with_sound_store([&](const auto& store) { *change = store->latest(view(file)); });
        });
    }

    static kerf_status files(void* context, uint64_t change, const kerf_sink* files, const kerf_sink* error) {
        return serve(context, error, [&](Service& self) {
            for (const std::string& file : self.store_of(change)->files(change)) put(files, file);
        });
    }

    static kerf_status load(void* context, uint64_t change, uint32_t index, kerf_step_fn receive, void* receiver,
                            const kerf_sink* error) {
        return serve(context, error, [&](Service& self) {
            self.store_of(change)->load(change, index, [&](const kerf_step& step) { receive(receiver, &step); });
        });
    }

    StateFolder folder_;
    const kerf_history_service table_{sizeof table_, this, record, secure, finish, unfinished, latest, files, load};
    std::mutex mutex_;
    std::map<uint64_t, Open> open_;
};

void start(Host& host) { host.keep<Service>(host); }

}  // namespace
}  // namespace kerf::history

KERF_PLUGIN(kerf::history::start, .capabilities = 0)
