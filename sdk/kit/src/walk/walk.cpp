#include "kerf/kit/walk.hpp"

#include <atomic>
#include <deque>
#include <map>

#include "entry_choice.hpp"
#include "index_link.hpp"
#include "kerf/kit/ignore_chain.hpp"
#include "kerf/kit/names.hpp"
#include "kerf/kit/task_pool.hpp"

namespace kerf::kit {
namespace {

struct Item {
    std::string name;
    uint32_t kind;
    bool is_mount;
    int64_t bytes = -1;
    std::unique_ptr<Parts> parts = {};
};

/// The entries of one folder that are to be visited, and those that are to be entered.
struct Share {
    std::string relative;
    std::vector<Item> visits = {};
    std::vector<Item> folders = {};
    bool empty = false;
};

/// A folder whose entries are being visited. It holds a descriptor until the last of them is done.
struct OpenFolder {
    Path path;
    Share share;
};

/// The start of a walk, or a mount in it: a place that the index is asked about.
struct Top {
    std::string relative;
    std::atomic<uint64_t> entries = 0;  // that were listed without the index
};

void set_path(std::string& path, std::string_view folder, std::string_view name) {
    path.assign(folder).append(folder.empty() || name.empty() ? "" : "/").append(name);
}

class Walker {
public:
    Walker(const Call& call, const Path& start, const WalkOptions& options, const Deadline& deadline,
           const WalkVisitor& visit)
        : files_(call.files()),
          start_(start),
          options_(options),
          choice_(options, start.shown()),
          deadline_(deadline),
          visit_(visit),
          index_(call, options),
          traits_(start.traits()),
          reports_(traits_.concurrency),
          pool_(traits_.concurrency) {}

    WalkReport run() {
        // The start is not merely one unreadable folder among many, so its failure is the call's.
        if (!recall(0, "")) enter(0, "", rules_above(start_), new_top(""));
        pool_.run();
        for (const Top& top : tops_) {
            if (top.entries > 0) index_.walked(start_.below(top.relative), top.entries);
        }
        WalkReport total;
        for (const WalkReport& report : reports_) total.add(report);
        return total;
    }

private:
    using Fate = EntryChoice::Fate;
    using RulesByFolder = std::map<std::string, IgnoreChain, std::less<>>;

    void enter(size_t worker, const std::string& relative, IgnoreChain rules, Top* top) {
        deadline_.check();
        const auto folder = std::make_shared<OpenFolder>(OpenFolder{start_.below(relative), {relative}});
        RuleFiles rule_files;
        std::vector<Item> items = list(worker, *folder, rule_files);
        if (top != nullptr) top->entries += items.size();
        if (!options_.include_ignored) rules = rules.entering(files_, folder->path, relative, rule_files);

        std::string path;
        const bool may_descend = choice_.reaches(relative, 2);
        for (Item& item : items) {
            set_path(path, relative, item.name);
            const EntryChoice::Entry entry{item.name, item.kind, item.is_mount,
                                           rules.ignores(path, item.kind == KERF_FOLDER)};
            const Fate fate = choice_.fate_of(
                entry, [&] { return std::string_view(path); }, may_descend, reports_[worker]);
            if (fate == Fate::enter) add_folder(path, item.is_mount, rules, top);
            if (fate == Fate::visit) folder->share.visits.push_back(std::move(item));
        }
        // Added last, these run first, so few folders are open at a time.
        add_visits(folder);
    }

    void enter_mount(size_t worker, const std::string& relative) {
        // A mount inherits no rules, so the index can stand in only where a walk from there would find none.
        const bool may_ask = index_ && IgnoreChain::above(files_, start_.below(relative)).digest() == 0;
        if (!may_ask || !recall(worker, relative)) enter(worker, relative, {}, may_ask ? new_top(relative) : nullptr);
    }

    /// Reads a folder and visits it. One that may not be read is visited too, so that a listing can name it.
    std::vector<Item> list(size_t worker, const OpenFolder& folder, RuleFiles& rule_files) const {
        std::vector<Item> items;
        try {
            folder.path.list([&](const kerf_entry& entry) {
                items.push_back(
                    {std::string(view(entry.name)), entry.kind, (entry.flags & KERF_ENTRY_MOUNT) != 0, entry.bytes});
                rule_files.notice(view(entry.name));
            });
        } catch (const Error& fault) {
            if (fault.status() == KERF_NO_ACCESS) visit_folder(worker, folder, items.empty());
            throw;
        }
        visit_folder(worker, folder, items.empty());
        return items;
    }

    /// Does with the index's listings what enter() does with real ones. False if the index does not cover `top`.
    bool recall(size_t worker, const std::string& top) {
        std::vector<Share> shares;
        WalkReport report;
        const bool covered = index_ && index_.select(start_.below(top), [&](const kerf_index_folder& folder) {
            Share share{top.empty() ? std::string(view(folder.relative)) : join_path(top, view(folder.relative))};
            if (folder.relative.size > 0 && choice_.prunes(share.relative)) return false;
            const bool entered = choice_.reaches(share.relative, 1);
            if (entered) sort_out(folder, share, report);
            if (!share.visits.empty() || !share.folders.empty() || choice_.visits(share.relative))
                shares.push_back(std::move(share));
            return entered;
        });
        if (!covered) return false;

        reports_[worker].add(report);
        RulesByFolder rules;
        for (const Share& share : shares) {
            for (const Item& item : share.folders)
                add_folder(join_path(share.relative, item.name), item.is_mount, rules_in(top, share.relative, rules),
                           nullptr);
        }
        // The newest task runs first.
        std::for_each(shares.rbegin(), shares.rend(), [&](Share& share) { add_recalled(std::move(share)); });
        return true;
    }

    void sort_out(const kerf_index_folder& folder, Share& share, WalkReport& report) const {
        share.empty = (folder.flags & KERF_INDEX_EMPTY) != 0;
        const bool may_descend = choice_.reaches(share.relative, 2);
        std::string path = share.relative.empty() ? "" : share.relative + '/';
        const bool same_layout = folder.entry_count > 0 && folder.entries->size == sizeof(kerf_index_entry);
        const size_t name_start = path.size();
        for (size_t index = 0; index < folder.entry_count; ++index) {
            const kerf_index_entry entry = same_layout ? folder.entries[index] : adopt(folder.entries, index);
            const std::string_view name = view(entry.name);
            const auto path_of = [&] { return std::string_view(path.erase(name_start).append(name)); };
            const bool is_mount = (entry.flags & KERF_INDEX_MOUNT) != 0;
            const bool ignored = !options_.include_ignored && (entry.flags & KERF_INDEX_IGNORED) != 0;
            const Fate fate = choice_.fate_of({name, entry.kind, is_mount, ignored}, path_of, may_descend, report);
            if (fate == Fate::skip) continue;
            Item& item = (fate == Fate::enter ? share.folders : share.visits)
                             .emplace_back(Item{std::string(name), entry.kind, is_mount});
            if (entry.range_count == 0) continue;
            item.parts = std::make_unique<Parts>(
                Parts{{entry.ranges, entry.ranges + entry.range_count}, entry.bytes, entry.changed});
        }
    }

    IgnoreChain rules_above(const Path& start) const {
        return options_.include_ignored ? IgnoreChain() : IgnoreChain::above(files_, start);
    }

    /// The rules that a walk from `top` would have gathered in a folder that the index spared it.
    IgnoreChain rules_in(std::string_view top, std::string_view relative, RulesByFolder& known) const {
        if (options_.include_ignored) return {};
        if (const auto found = known.find(relative); found != known.end()) return found->second;
        const Path folder = start_.below(relative);
        const size_t slash = relative.rfind('/');
        const IgnoreChain outer =
            relative == top ? rules_above(folder)
                            : rules_in(top, relative.substr(0, slash == std::string_view::npos ? 0 : slash), known);
        return known[std::string(relative)] = outer.entering(files_, folder, relative, RuleFiles::in(folder));
    }

    Top* new_top(const std::string& relative) {
        const std::lock_guard lock(tops_mutex_);
        tops_.emplace_back().relative = relative;
        return &tops_.back();
    }

    void add_folder(const std::string& relative, bool is_mount, const IgnoreChain& rules, Top* top) {
        pool_.add([=, this](size_t worker) {
            reports_[worker].attempt(
                [&] { is_mount ? enter_mount(worker, relative) : enter(worker, relative, rules, top); });
        });
    }

    void add_recalled(Share share) {
        pool_.add([this, kept = std::make_shared<Share>(std::move(share))](size_t worker) {
            const auto folder =
                std::make_shared<OpenFolder>(OpenFolder{start_.below(kept->relative), std::move(*kept)});
            reports_[worker].attempt([&] { visit_folder(worker, *folder, folder->share.empty); });
            add_visits(folder, batch());
            visit_entries(worker, *folder, 0);
        });
    }

    size_t batch() const { return traits_.slow != 0 ? 1 : 64; }

    void add_visits(const std::shared_ptr<OpenFolder>& folder, size_t from = 0) {
        for (size_t first = from; first < folder->share.visits.size(); first += batch())
            pool_.add([=, this](size_t worker) { visit_entries(worker, *folder, first); });
    }

    void visit_folder(size_t worker, const OpenFolder& folder, bool empty) const {
        const std::string& relative = folder.share.relative;
        if (choice_.visits(relative))
            visit_(worker, {folder.path, last_name(relative), relative, KERF_FOLDER, -1, empty});
    }

    void visit_entries(size_t worker, const OpenFolder& folder, size_t first) {
        WalkReport& report = reports_[worker];
        report.attempt([&] { deadline_.check(); });
        std::string path;
        const size_t end = std::min(first + batch(), folder.share.visits.size());
        for (size_t index = first; index < end && !report.timed_out; ++index) {
            const Item& item = folder.share.visits[index];
            set_path(path, folder.share.relative, item.name);
            const WalkEntry entry{folder.path, item.name, path, item.kind, item.bytes, false, item.parts.get()};
            const auto step = [&] { visit_(worker, entry); };
            report.attempt(std::cref(step));
        }
    }

    Files files_;
    const Path& start_;
    const WalkOptions& options_;
    const EntryChoice choice_;
    const Deadline& deadline_;
    const WalkVisitor& visit_;
    IndexLink index_;
    kerf_traits traits_;
    std::vector<WalkReport> reports_;
    std::mutex tops_mutex_;
    std::deque<Top> tops_;
    TaskPool pool_;
};

}  // namespace

WalkReport walk(const Call& call, const Path& start, const WalkOptions& options, const Deadline& deadline,
                const WalkVisitor& visit) {
    return Walker(call, start, options, deadline, visit).run();
}

}  // namespace kerf::kit
