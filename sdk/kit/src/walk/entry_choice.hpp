#pragma once

#include <algorithm>

#include "kerf/kit/walk.hpp"

namespace kerf::kit {

/// What a walk's options make of each entry, whether it comes from a folder or from the index. Paths are relative to
/// the walk's start.
class EntryChoice {
public:
    /// `shown` is the start as it is printed.
    EntryChoice(const WalkOptions& options, std::string_view shown) : options_(options), shown_(shown) {}

    enum class Fate { skip, enter, visit };
    struct Entry {
        std::string_view name;
        uint32_t kind;
        bool is_mount;
        bool ignored;
    };

    /// `path()` is asked only where the name does not decide, since building it is most of the cost.
    template <class PathOf>
    Fate fate_of(const Entry& entry, PathOf path, bool may_descend, WalkReport& report) const {
        const bool is_folder = entry.kind == KERF_FOLDER;
        if (entry.kind == KERF_SPECIAL || entry.name == ".git" || (is_folder && prunes(path()))) return Fate::skip;
        if (!entry.is_mount) {
            const bool hidden = !options_.include_hidden && entry.name.starts_with('.');
            report.skipped_hidden |= hidden;
            report.skipped_ignored |= entry.ignored;
            if (hidden || entry.ignored) return Fate::skip;
        }
        if (is_folder && may_descend) return Fate::enter;
        if (!options_.filter) return Fate::visit;
        return options_.filter->may_select(entry.name) && selects(path(), is_folder) ? Fate::visit : Fate::skip;
    }

    /// Whether the walk reaches this many levels below `folder`.
    bool reaches(std::string_view folder, size_t levels) const {
        const size_t depth =
            folder.empty() ? 0 : static_cast<size_t>(std::count(folder.begin(), folder.end(), '/')) + 1;
        return depth + levels <= options_.max_depth;
    }
    bool prunes(std::string_view folder) const { return options_.filter && options_.filter->prunes(shown_, folder); }
    /// Whether a folder that is entered is visited as well.
    bool visits(std::string_view folder) const {
        return options_.needs == nullptr && !folder.empty() && selects(folder, true);
    }

private:
    bool selects(std::string_view path, bool is_folder) const {
        return !options_.filter || options_.filter->selects(shown_, path, is_folder);
    }

    const WalkOptions& options_;
    std::string_view shown_;
};

}  // namespace kerf::kit
