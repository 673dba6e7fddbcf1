#include "keeper.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include <bit>

#include "kerf/kit/names.hpp"

namespace kerf::indexing {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr size_t block_bytes = 16 << 10;
constexpr size_t most_threads = 4;
constexpr Clock::duration shortest_rest = 40ms;
constexpr int low_priority = 10;  // at 19 it would never finish beside a build

kerf_call* begin_call(const Host& host, const kerf_policy_service& policy) {
    kerf_call* call = nullptr;
    checked(policy.begin_call, host.handle(), &call);
    return call;
}

/// Removes whole lines from `text`: about a block, or the rest if that is not much more.
std::string_view take_block(std::string_view& text) {
    const size_t newline = text.size() > block_bytes * 5 / 4 ? text.find('\n', block_bytes) : std::string_view::npos;
    const std::string_view block = text.substr(0, newline == std::string_view::npos ? newline : newline + 1);
    text.remove_prefix(block.size());
    return block;
}

}  // namespace

Keeper::Keeper(const Host& host, std::string top, Allowances& allowances)
    : policy_(host.require<kerf_policy_service>(KERF_POLICY_SERVICE)),
      tree_(host, std::move(top), allowances),
      handle_(begin_call(host, policy_), policy_.end_call),
      call_(host, handle_.get()),
      bell_(or_throw([] { return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK); })),
      thread_(&Keeper::run, this) {}

Keeper::~Keeper() {
    policy_.cancel_call(handle_.get());
    wake();
    thread_.join();
}

void Keeper::wake() const { eventfd_write(bell_.get(), 1); }

void Keeper::run() {
    // On Linux this is the thread's own, and the helpers that it starts inherit it.
    setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), low_priority);
    while (!call_.cancelled()) {
        const auto begun = Clock::now();
        // What a failed round leaves undone is scanned.
        guarded(nullptr, [&] { do_round(); });
        // So that a file that is written all the time is not signed all the time.
        const auto rest = std::clamp<Clock::duration>(4 * (Clock::now() - begun), shortest_rest, 1s);
        const auto rested = Clock::now() + rest;
        wait_for_news();
        for (const auto until = std::max(rested, Clock::now() + shortest_rest);
             Clock::now() < until && !call_.cancelled();)
            std::this_thread::sleep_for(shortest_rest / 4);
    }
}

void Keeper::wait_for_news() {
    std::array<pollfd, 2> sources{{{bell_.get(), POLLIN, 0}, {tree_.events(), POLLIN, 0}}};
    if (eventfd_t rings = 0; poll(sources.data(), sources.size(), -1) > 0) eventfd_read(bell_.get(), &rings);
}

void Keeper::do_round() {
    std::unique_lock lock(tree_.mutex);
    const Tree::Access access = tree_.catch_up(call_.files());
    if (!tree_.take_news()) return;
    const size_t width = std::min<size_t>(access.top.traits().concurrency, most_threads);
    Round round{access, std::vector<Tools>(width), kit::TaskPool(width)};
    plan(round, tree_.root());
    lock.unlock();
    round.pool.run();
    call_.host().log(KERF_LOG_DEBUG, fmt::format("{} is indexed; all trees take {} KiB", kit::quote_name(tree_.top()),
                                                 (tree_.memory().total() - tree_.memory().left()) >> 10U));
}

/// Adds a task for each folder here that lacks something.
void Keeper::plan(Round& round, const Folder& folder) {
    const auto awaits_signing = [](const Entry& entry) { return entry.awaits_signing(); };
    if (folder.state == Folder::State::unread || folder.state == Folder::State::outdated ||
        std::any_of(folder.entries.begin(), folder.entries.end(), awaits_signing)) {
        round.pool.add([this, &round, relative = folder.relative](size_t worker) { tend(round, worker, relative); });
    } else {
        plan_below(round, folder);
    }
}

void Keeper::plan_below(Round& round, const Folder& folder) {
    for (const Entry& entry : folder.entries) {
        if (entry.folder) plan(round, *entry.folder);
    }
}

/// Folders may go whenever the lock is not held, so tasks know them by their paths.
void Keeper::tend(Round& round, size_t worker, const std::string& relative) {
    call_.stop_if_cancelled();
    std::vector<Chore> chores;
    {
        const std::lock_guard lock(tree_.mutex);
        if (tree_.take_events(round.access)) wake();
        Folder& folder = tree_.toward(relative);
        if (folder.relative != relative) return;
        if (folder.state == Folder::State::unread) {
            tree_.read(round.access, folder);
        } else {
            tree_.refresh(round.access, folder);
        }
        plan_below(round, folder);
        for (const Entry& entry : folder.entries) {
            if (entry.awaits_signing()) chores.push_back({entry.name, entry.version});
        }
    }
    const Path folder = round.access.top.below(relative);
    for (const Chore& chore : chores) sign(round.tools[worker], folder, relative, chore);
}

void Keeper::sign(Tools& tools, const Path& folder, const std::string& relative, const Chore& chore) {
    call_.stop_if_cancelled();
    std::unique_lock lock(tree_.mutex);
    auto file = std::make_unique<SignedFile>(tree_.signatures());  // after the lock, so that it is destroyed under it
    file->watch = tree_.watcher().watch(kit::join_path(folder.real(), chore.name), *file);
    lock.unlock();
    bool complete = false;
    guarded(nullptr, [&] { complete = sign_blocks(tools, folder.open(chore.name), *file); });

    lock.lock();
    // Versions are unique in the tree. An event that is still in the queue will take the signature away again.
    Entry* entry = tree_.toward(relative).find(chore.name);
    if (entry == nullptr || entry->version != chore.version || file->spoiled) return;
    entry->declined = !complete;
    if (!complete) return;
    file->entry = entry;
    entry->file = std::move(file);
}

/// False if the file has to be scanned by every search.
bool Keeper::sign_blocks(Tools& tools, File opened, SignedFile& file) {
    const kerf_stat stat = opened.stat();
    // A write through another link tells only that link's folder.
    if (stat.links > 1) return false;
    file.bytes = stat.bytes;
    file.inode = stat.inode;
    file.changed = stat.changed;
    kit::TextReader reader(std::move(opened), std::nullopt, tools.buffer);
    file.verbatim = reader.encoding().bom.empty();
    const bool is_text = !reader.is_binary();
    while (const auto chunk = is_text ? reader.next() : std::nullopt) {
        if (chunk->is_piece || call_.cancelled()) return false;
        for (std::string_view rest = chunk->text; !rest.empty();) {
            const std::string_view block = take_block(rest);
            const auto bits = tools.signer.sign(block);
            file.blocks.reserve(std::bit_ceil(file.blocks.size() + 1));  // so that no slot is lost to a failure
            const std::lock_guard lock(tree_.mutex);
            const auto slot = tree_.signatures().add(bits, &file);
            if (!slot) return false;
            file.blocks.push_back({static_cast<uint32_t>(block.size()), *slot});
        }
    }
    file.memory = tree_.memory().take(sizeof file + 48 + file.blocks.capacity() * sizeof(SignedFile::Block));
    return static_cast<bool>(file.memory);
}

}  // namespace kerf::indexing
