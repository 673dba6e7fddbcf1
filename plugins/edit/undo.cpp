#include "undo.hpp"

#include <fmt/core.h>

#include "kerf/cpp/history.hpp"
#include "kerf/kit/names.hpp"
#include "merge.hpp"
#include "undo_move.hpp"

namespace kerf::editing {
namespace {

constexpr auto way_out = "Send force: true to undo anyway and lose that.";
constexpr int max_attempts = 100;

/// The newest change to the name itself, which may be a symlink that was deleted, or to the file that it leads to.
uint64_t latest_change(const Call& call, const History& history, std::string_view path) {
    const Path itself = call.files().resolve(path, KERF_KEEP_SYMLINK);
    const uint64_t to_itself = history.latest(itself.real());
    if (itself.kind() != KERF_SYMLINK || (to_itself != 0 && history.load(to_itself, 0).after.kind == KERF_MOVED))
        return to_itself;
    const uint64_t to_target = history.latest(call.files().resolve(path).real());
    return to_target != 0 ? to_target : to_itself;
}

std::vector<Path> files_of(const Call& call, const History& history, uint64_t change) {
    std::vector<Path> paths;
    for (const std::string& name : history.files(change)) {
        try {
            paths.push_back(call.files().resolve(kit::quote_name(name), KERF_KEEP_SYMLINK | KERF_REAL_NAME));
        } catch (const Error& failure) {
            if (failure.status() != KERF_DENIED) throw;
            throw Error("That change also covers a file that this server may not touch, so it cannot be undone here.",
                        KERF_DENIED);
        }
        if (paths.back().real() != name)
            throw Error(kit::quote_name(name) + " now lies behind a symlink, so its change cannot be undone.");
    }
    return paths;
}

/// Stages the reverse of one step, or notes why it cannot be.
void revert(kit::Edit& edit, size_t index, const Step& step, bool force, const kit::EncodingName& encoding) {
    const std::string name = edit.name(index);
    const kerf_state present = edit.state(index);
    const auto restore = [&](const State& state) {
        const bool removes = state.kind == KERF_ABSENT;
        const bool whole_file = removes || present.kind == KERF_ABSENT;
        edit.put(index, state.borrowed(), (removes ? "Removed " : "Restored ") + name + '.',
                 whole_file ? kit::Edit::Telling::summary : kit::Edit::Telling::diff);
    };
    if (step.after.holds_same_as(present) || step.before.holds_same_as(present)) return restore(step.before);

    if (step.before.kind == KERF_FILE && step.after.kind == KERF_FILE && present.kind == KERF_FILE) {
        const Merge merged = merge_undo(step.before.bytes, step.after.bytes, view(present.bytes), encoding);
        if (merged.bytes && (merged.conflicts.empty() || force)) {
            edit.hint(
                fmt::format("{} was changed since by someone else. {}", name,
                            merged.conflicts.empty() ? "That is kept." : "That is kept where it did not overlap."));
            return restore({.kind = KERF_FILE, .bytes = *merged.bytes});
        }
        if (merged.bytes)
            return edit.fault(fmt::format("Someone else has since changed the lines that undo would restore in {}. {}",
                                          name, way_out),
                              index, merged.conflicts);
    }
    if (force) return restore(step.before);
    const kit::Document now(view(present.bytes), encoding);
    const std::vector<kit::LineSpan> start{{1, 10}};
    edit.fault(fmt::format("{} has since been {} by someone else. {}", name,
                           present.kind == KERF_ABSENT ? "removed" : "written", way_out),
               index,
               present.kind == KERF_FILE && !now.is_binary() ? std::span(start) : std::span<const kit::LineSpan>());
}

}  // namespace

void undo(const Call& call, std::string_view path, const kit::EditOptions& options, bool force) {
    const auto* service = call.host().find<kerf_history_service>(KERF_HISTORY_SERVICE);
    if (service == nullptr) throw Error("There is no undo: the history plugin is not loaded.");
    const History history(*service);

    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        const uint64_t change = latest_change(call, history, path);
        if (change == 0)
            throw Error(
                fmt::format("There is no change to undo for {}.", kit::quote_name(call.files().resolve(path).shown())));
        const std::vector<Path> paths = files_of(call, history, change);
        if (const Step first = paths.size() == 2 ? history.load(change, 0) : Step{}; first.after.kind == KERF_MOVED)
            return undo_move(call, change, paths[0], paths[1], first.before, options, force);
        kit::Edit edit(call, paths, options, change);
        // Which files to lock follows from the change, so another may have come first while we waited for them.
        if (latest_change(call, history, path) != change) continue;

        if (paths.size() > 1) edit.say(fmt::format("Undid one change to {} files.", paths.size()));
        for (size_t index = paths.size(); index-- > 0;) {
            if (edit.first_name(index) == index)
                revert(edit, index, history.load(change, index), force, options.encoding);
        }
        return edit.commit();
    }
    throw Error("The file keeps changing, so its latest change could not be undone. Try again.");
}

}  // namespace kerf::editing
