#include "kerf/kit/walk.hpp"

#include <fmt/core.h>

#include <atomic>

#include "kerf/kit/ignore_chain.hpp"
#include "kerf/kit/names.hpp"
#include "kerf/kit/task_pool.hpp"

namespace kerf::kit {
namespace {

struct Item {
    std::string name;
    uint32_t kind;
    int64_t bytes;
    bool is_mount;
};

/// A folder whose files are being visited. It holds a descriptor until the last of them is done.
struct OpenFolder {
    Path path;
    std::string relative;
    std::vector<Item> files;
};

class Walker {
public:
    Walker(const Call& call, const Path& start, const WalkOptions& options, const Deadline& deadline,
           const WalkVisitor& visit)
        : files_(call.files()),
          start_(start),
          options_(options),
          deadline_(deadline),
          visit_(visit),
          traits_(start.traits()),
          reports_(traits_.concurrency),
          pool_(traits_.concurrency) {}

    WalkReport run() {
        const IgnoreChain rules = options_.include_ignored ? IgnoreChain() : IgnoreChain::above(files_, start_);
        // The start is not merely one unreadable folder among many, so its failure is the call's.
        enter(0, "", 1, rules);
        pool_.run();
        WalkReport total;
        for (const WalkReport& report : reports_) total.add(report);
        return total;
    }

private:
    void enter(size_t worker, const std::string& relative, size_t depth, IgnoreChain rules) {
        deadline_.check();
        const auto folder = std::make_shared<OpenFolder>(OpenFolder{start_.below(relative), relative, {}});
        RuleFiles rule_files;
        std::vector<Item> items = list(worker, *folder, rule_files);
        if (!options_.include_ignored) rules = rules.entering(files_, folder->path, relative, rule_files);

        std::string path;
        for (Item& item : items) {
            set_path(path, relative, item.name);
            if (!admits(reports_[worker], item, path, rules)) continue;
            if (item.kind == KERF_FOLDER && depth < options_.max_depth) {
                pool_.add([=, this, inherited = item.is_mount ? IgnoreChain() : rules](size_t next) {
                    reports_[next].attempt([&] { enter(next, path, depth + 1, inherited); });
                });
            } else if (selected(path, item.kind == KERF_FOLDER)) {
                folder->files.push_back(std::move(item));
            }
        }
        // Added last, these run first, so few folders are open at a time.
        const size_t batch = traits_.slow != 0 ? 1 : 64;
        for (size_t first = 0; first < folder->files.size(); first += batch) {
            pool_.add([=, this](size_t next) { visit_files(next, *folder, first, first + batch); });
        }
    }

    /// Reads a folder and visits it. One that may not be read is visited too, so that a listing can name it.
    std::vector<Item> list(size_t worker, const OpenFolder& folder, RuleFiles& rule_files) const {
        std::vector<Item> items;
        const auto visit = [&] {
            if (folder.relative.empty() || !selected(folder.relative, true)) return;
            visit_(worker, {folder.path, last_name(folder.relative), folder.relative, KERF_FOLDER, -1, items.empty()});
        };
        try {
            folder.path.list([&](const kerf_entry& entry) {
                items.push_back(
                    {std::string(view(entry.name)), entry.kind, entry.bytes, (entry.flags & KERF_ENTRY_MOUNT) != 0});
                rule_files.notice(view(entry.name));
            });
        } catch (const Error& fault) {
            if (fault.status() == KERF_NO_ACCESS) visit();
            throw;
        }
        visit();
        return items;
    }

    bool admits(WalkReport& report, const Item& item, std::string_view path, const IgnoreChain& rules) const {
        const bool is_folder = item.kind == KERF_FOLDER;
        if (item.kind == KERF_SPECIAL || item.name == ".git") return false;
        if (is_folder && options_.filter && options_.filter->prunes(start_.shown(), path)) return false;
        if (item.is_mount) return true;
        const bool hidden = !options_.include_hidden && item.name.starts_with('.');
        const bool ignored = rules.ignores(path, is_folder);
        report.skipped_hidden |= hidden;
        report.skipped_ignored |= ignored;
        return !hidden && !ignored;
    }

    bool selected(std::string_view path, bool is_folder) const {
        return !options_.filter || options_.filter->selects(start_.shown(), path, is_folder);
    }

    void visit_files(size_t worker, const OpenFolder& folder, size_t first, size_t end) {
        WalkReport& report = reports_[worker];
        report.attempt([&] { deadline_.check(); });
        std::string path;
        for (size_t index = first; index < std::min(end, folder.files.size()) && !report.timed_out; ++index) {
            const Item& item = folder.files[index];
            set_path(path, folder.relative, item.name);
            const WalkEntry entry{folder.path, item.name, path, item.kind, item.bytes};
            const auto step = [&] { visit_(worker, entry); };
            report.attempt(std::cref(step));
        }
    }

    static void set_path(std::string& path, std::string_view folder, std::string_view name) {
        path.assign(folder).append(folder.empty() ? "" : "/").append(name);
    }

    Files files_;
    const Path& start_;
    const WalkOptions& options_;
    const Deadline& deadline_;
    const WalkVisitor& visit_;
    kerf_traits traits_;
    std::vector<WalkReport> reports_;
    TaskPool pool_;
};

}  // namespace

void Deadline::check() const {
    call_.stop_if_cancelled();
    if (std::chrono::steady_clock::now() > end_) throw Expired();
}

void WalkReport::add(const WalkReport& other) {
    skipped_hidden |= other.skipped_hidden;
    skipped_ignored |= other.skipped_ignored;
    timed_out |= other.timed_out;
    if (unreadable == 0 || (other.unreadable > 0 && other.first_fault < first_fault)) first_fault = other.first_fault;
    unreadable += other.unreadable;
}

void WalkReport::attempt(const std::function<void()>& step) {
    try {
        step();
    } catch (const Deadline::Expired&) {
        timed_out = true;
    } catch (const Error& fault) {
        // What vanished since it was listed is no fault.
        if (fault.status() == KERF_NOT_FOUND) return;
        if (fault.status() != KERF_NO_ACCESS && fault.status() != KERF_FAILED) throw;
        add({.unreadable = 1, .first_fault = fault.what()});
    }
}

std::string WalkReport::shortfall() const {
    if (timed_out) return "the walk stopped at its limit of 45 s";
    return fmt::format("{} could not be read ({})", counted(unreadable, "path"), first_fault);
}

WalkReport walk(const Call& call, const Path& start, const WalkOptions& options, const Deadline& deadline,
                const WalkVisitor& visit) {
    return Walker(call, start, options, deadline, visit).run();
}

}  // namespace kerf::kit
