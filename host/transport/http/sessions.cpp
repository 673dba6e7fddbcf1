#include "transport/http/sessions.hpp"

#include <fmt/core.h>
#include <sys/random.h>

#include <array>

#include "kerf/abi/session.h"
#include "kerf/cpp/descriptor.hpp"
#include "transport/http/outlets.hpp"

namespace kerf::host::http {
namespace {

constexpr size_t max_sessions = 1000;
constexpr std::chrono::hours lifetime{24};
/// Many clients never end their session. Those give way to new ones, but a flood cannot push out one that is in use.
constexpr std::chrono::hours lifetime_when_full{1};

std::string unguessable_name() {
    std::array<uint64_t, 2> bits{};
    or_throw([&] { return getrandom(bits.data(), sizeof bits, 0); });
    return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

}  // namespace

Sessions::Sessions(Server& server, std::function<Clock::time_point()> now)
    : server_(server), now_(std::move(now)), shared_(server.open_session(KERF_SESSION_SHARED)) {}

/// A session's end waits for its jobs to stop, so whoever lets go of it last hands it to another thread.
std::shared_ptr<Session> Sessions::new_session() {
    const auto session = server_.open_session();
    return {session.get(), [this, owner = session](Session*) mutable {
                guarded(nullptr, [&] { undertakers_.submit([last = std::move(owner)] {}); });
            }};
}

Sessions::Legacy Sessions::open_legacy() {
    const std::lock_guard lock(mutex_);
    make_room();
    const auto streams = std::make_shared<EventStreams>();
    Legacy legacy{unguessable_name(), std::make_shared<Client>(new_session(), streams), streams};
    entries_.emplace(legacy.id, Entry{legacy.client->session(), legacy, now_()});
    return legacy;
}

std::shared_ptr<Session> Sessions::open() {
    const std::lock_guard lock(mutex_);
    make_room();
    auto session = new_session();
    session->set_handle(unguessable_name());
    server_.resources().share_by_uri(session->id());
    entries_.emplace(session->handle(), Entry{session, std::nullopt, now_()});
    return session;
}

Sessions::Entry* Sessions::use(std::string_view name, bool legacy) {
    const auto found = entries_.find(name);
    if (found == entries_.end() || found->second.legacy.has_value() != legacy) return nullptr;
    found->second.last_used = now_();
    return &found->second;
}

std::optional<Sessions::Legacy> Sessions::find_legacy(std::string_view id) {
    const std::lock_guard lock(mutex_);
    const Entry* entry = use(id, true);
    return entry != nullptr ? entry->legacy : std::nullopt;
}

std::shared_ptr<Session> Sessions::find(std::string_view handle) {
    const std::lock_guard lock(mutex_);
    const Entry* entry = use(handle, false);
    return entry != nullptr ? entry->session : nullptr;
}

void Sessions::end(const Legacy& legacy) {
    const std::lock_guard lock(mutex_);
    entries_.erase(legacy.id);
    legacy.client->cancel_all();
    legacy.client->complete_listens(false);
    legacy.streams->close_all();
}

bool Sessions::is_busy(const Entry& entry) const {
    return entry.session->has_calls() || (entry.legacy && entry.legacy->streams->any_open()) ||
           server_.resources().has_unfinished(entry.session->id());
}

void Sessions::expire_idle() {
    const std::lock_guard lock(mutex_);
    const auto now = now_();
    for (auto& named : entries_) {
        if (is_busy(named.second)) named.second.last_used = now;
    }
    std::erase_if(entries_, [&](const auto& named) { return now - named.second.last_used >= lifetime; });
}

void Sessions::make_room() {
    if (entries_.size() < max_sessions) return;
    auto idlest = entries_.end();
    auto since = now_() - lifetime_when_full;
    for (auto named = entries_.begin(); named != entries_.end(); ++named) {
        if (named->second.last_used > since || is_busy(named->second)) continue;
        idlest = named;
        since = named->second.last_used;
    }
    if (idlest == entries_.end())
        throw Error("The limit is 1,000 sessions at once. Go on with one that you have, or try again later.");
    entries_.erase(idlest);
}

void Sessions::for_each_legacy_client(const std::function<void(Client&)>& act) {
    const std::lock_guard lock(mutex_);
    for (const auto& named : entries_) {
        if (named.second.legacy) act(*named.second.legacy->client);
    }
}

}  // namespace kerf::host::http
