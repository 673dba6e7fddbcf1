#include "tree.hpp"

#include "kerf/kit/names.hpp"

namespace kerf::indexing {
namespace {

using State = Folder::State;

bool is_rule_file(std::string_view name) { return name == ".gitignore" || name == ".ignore"; }

bool has_several_links(const Path& folder, std::string_view name) {
    const kerf_stat stat = folder.below(name).stat();
    return stat.kind == KERF_FILE && stat.links > 1;
}

void forget_inodes(Folder& folder, const std::set<uint64_t>& inodes) {
    // A rule file may be among them.
    if (folder.rule_files.gitignore || folder.rule_files.ignore) folder.outdate();
    for (Entry& entry : folder.entries) {
        if (entry.file && inodes.contains(entry.file->inode)) entry.file.reset();
        if (entry.folder) forget_inodes(*entry.folder, inodes);
    }
}

/// About what a folder takes from the heap.
size_t footprint(const Folder& folder, const std::vector<Entry>& entries) {
    size_t bytes = 256 + entries.capacity() * sizeof(Entry);
    for (const Entry& entry : entries) {
        bytes += entry.name.size() < 16 ? 0 : entry.name.size() + 24;
        if (entry.kind == KERF_FOLDER) bytes += sizeof(Folder) + folder.relative.size() + entry.name.size();
        if (is_rule_file(entry.name)) bytes += 4096;
    }
    return bytes;
}

std::vector<Entry> entries_of(const Path& folder) {
    std::vector<Entry> entries;
    folder.list([&](const kerf_entry& entry) {
        entries.push_back({.name = std::string(view(entry.name)),
                           .kind = static_cast<uint8_t>(entry.kind),
                           .is_mount = (entry.flags & KERF_ENTRY_MOUNT) != 0});
    });
    entries.shrink_to_fit();
    std::sort(entries.begin(), entries.end(),
              [](const Entry& left, const Entry& right) { return left.name < right.name; });
    return entries;
}

}  // namespace

Tree::Tree(const Host& host, std::string top, Allowances& allowances)
    : host_(host),
      top_(std::move(top)),
      memory_(allowances.memory),
      watcher_(allowances.watches),
      mounts_(top_),
      signatures_(allowances.memory) {}

Tree::Access Tree::catch_up(const Files& files) {
    apply_events();
    Access access = reach(files);
    const kerf_stat stat = access.top.stat();
    const auto& policy = host_.require<kerf_policy_service>(KERF_POLICY_SERVICE);
    const std::array footing{stat.device, stat.inode, uint64_t{stat.mode}, policy.revision(host_.handle())};
    if (mounts_.update() || footing != footing_) {
        root_.reset(shows_all_changes(top_) ? State::unread : State::declined);
        footing_ = footing;
    }
    forget_linked(access);
    root_.inherit(kit::IgnoreChain::above(files, access.top));
    has_news_ = has_news_ || root_.state == State::unread;
    return access;
}

Tree::Access Tree::reach(const Files& files) {
    std::optional<Path> top;
    guarded(nullptr, [&] { top = files.resolve(kit::quote_name(top_), KERF_REAL_NAME); });
    if (top && top->real() == top_ && top->kind() == KERF_FOLDER) return {files, *top};
    root_.reset(State::declined);
    footing_ = {};
    new_names_.clear();
    throw Error("The tree has gone.", KERF_UNSUPPORTED);
}

bool Tree::take_events(const Access& access) {
    const bool any = apply_events();
    forget_linked(access);
    return any;
}

bool Tree::apply_events() {
    bool any = false;
    watcher_.take_events([&](const Watcher::Event& event) {
        apply(event);
        any = true;
    });
    return any;
}

/// A new name may be a hard link to a signed file that has no watch, and whose folder would not hear of writes.
void Tree::forget_linked(const Access& access) {
    std::set<uint64_t> inodes;
    for (const std::string& relative : std::exchange(new_names_, {})) {
        guarded(nullptr, [&] {
            const kerf_stat stat = access.top.below(relative).stat();
            if (stat.kind == KERF_FILE && stat.links > 1) inodes.insert(stat.inode);
        });
    }
    if (!inodes.empty()) forget_inodes(root_, inodes);
}

void Tree::apply(const Watcher::Event& event) {
    using Change = Watcher::Change;
    if (event.file != nullptr) {
        event.file->spoiled = has_news_ = true;
        if (event.file->entry != nullptr) event.file->entry->file.reset();
        return;
    }
    if (event.folder == nullptr || event.name.empty()) {
        (event.folder == nullptr ? root_ : *event.folder).reset(State::unread);
        has_news_ = true;
        return;
    }
    Folder& folder = *event.folder;
    Entry* entry = folder.find(event.name);
    const bool outdates = event.change != Change::content || is_rule_file(event.name);
    if (outdates) folder.outdate();
    if (event.change == Change::arrival) new_names_.push_back(kit::join_path(folder.relative, event.name));
    has_news_ = has_news_ || outdates || (entry != nullptr && entry->is_plain());
    if (entry == nullptr) return;
    entry->version = ++last_version_;
    entry->file.reset();
    entry->declined = false;
    if (entry->folder) entry->folder->reset(State::unread);
}

Folder& Tree::toward(std::string_view relative) {
    Folder* folder = &root_;
    while (!relative.empty()) {
        const Entry* entry = folder->find(kit::take_name(relative));
        if (entry == nullptr || !entry->folder) break;
        folder = entry->folder.get();
    }
    return *folder;
}

void Tree::read(const Access& access, Folder& folder) {
    // The watch comes first, so that no change falls between the two.
    folder.watch = watcher_.watch(kit::join_path(top_, folder.relative), folder);
    if (!folder.watch) return folder.reset(State::declined);
    list(access, folder);
}

bool Tree::refresh(const Access& access, Folder& folder) {
    if (folder.state == State::current && folder.has_unwatched_rules) {
        const Path path = access.top.below(folder.relative);
        const auto rules = folder.inherited.entering(access.files, path, folder.relative, folder.rule_files);
        if (rules.digest() != folder.rules.digest()) folder.outdate();
    }
    if (folder.state == State::outdated) {
        list(access, folder);
        has_news_ = true;
    }
    return folder.state == State::current;
}

void Tree::list(const Access& access, Folder& folder) {
    const kerf_status status = guarded(nullptr, [&] {
        const Path path = access.top.below(folder.relative);
        std::vector<Entry> entries = entries_of(path);
        folder.memory = {};
        folder.memory = memory_.take(footprint(folder, entries));
        if (!folder.memory) throw Error("The index is full.");

        folder.rule_files = {};
        for (const Entry& entry : entries) folder.rule_files.notice(entry.name);
        folder.rules = folder.inherited.entering(access.files, path, folder.relative, folder.rule_files);
        folder.has_unwatched_rules = folder.rule_files.git;
        for (Entry& entry : entries) {
            const std::string relative = kit::join_path(folder.relative, entry.name);
            entry.ignored = folder.rules.ignores(relative, entry.kind == KERF_FOLDER);
            entry.is_foreign = mounts_.include(relative);
            folder.has_unwatched_rules |=
                is_rule_file(entry.name) && (entry.is_foreign || has_several_links(path, entry.name));
        }
        carry_over(folder, entries);
        folder.entries = std::move(entries);
        folder.state = State::current;
    });
    if (status != KERF_OK) folder.reset(State::declined);
}

/// Keeps what is known of the entries that are still the same.
void Tree::carry_over(Folder& folder, std::vector<Entry>& entries) {
    for (Entry& entry : entries) {
        if (!entry.is_plain()) continue;
        if (Entry* old = folder.find(entry.name); old != nullptr && old->kind == entry.kind && old->is_plain()) {
            entry.folder = std::move(old->folder);
            entry.file = std::move(old->file);
            entry.version = old->version;
            entry.declined = old->declined;
            entry.matched_by = old->matched_by;
        } else {
            entry.version = ++last_version_;
        }
        if (entry.file) entry.file->entry = &entry;
        if (entry.kind != KERF_FOLDER) continue;
        if (!entry.folder) entry.folder = std::make_unique<Folder>(kit::join_path(folder.relative, entry.name));
        entry.folder->inherit(folder.rules);
    }
}

}  // namespace kerf::indexing
