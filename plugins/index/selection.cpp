#include "selection.hpp"

#include "kerf/kit/names.hpp"

namespace kerf::indexing {
namespace {

using Receiver = std::function<bool(const kerf_index_folder&)>;

constexpr uint64_t longest_range = 128 << 10;  // that neighbouring blocks are joined into

/// Leaves out the needs that signatures cannot tell by.
Wanted wanted_by(const kerf_index_query& query) {
    Wanted wanted;
    for (size_t index = 0; index < query.need_count; ++index) {
        const kerf_index_need need = adopt(query.needs, index);
        std::vector<std::vector<Gram>> any_of;
        for (const kerf_str literal : std::span(need.literals, need.literal_count))
            any_of.push_back(grams_of(view(literal), (query.flags & KERF_INDEX_CASELESS) != 0));
        const auto is_short = [](const std::vector<Gram>& grams) { return grams.empty(); };
        if (!any_of.empty() && std::none_of(any_of.begin(), any_of.end(), is_short))
            wanted.push_back(std::move(any_of));
    }
    return wanted;
}

/// Makes the folders on the way current, and returns the last if it is covered.
Folder* descend(Tree& tree, const Tree::Access& access, std::string_view relative) {
    for (Folder* folder = &tree.root(); folder != nullptr && tree.refresh(access, *folder);) {
        if (relative.empty()) return folder;
        const Entry* entry = folder->find(kit::take_name(relative));
        folder = entry != nullptr ? entry->folder.get() : nullptr;
    }
    return nullptr;
}

class Selection {
public:
    Selection(Tree& tree, const Tree::Access& access, const Folder& start, const Wanted& wanted,
              const Receiver& receive)
        : tree_(tree),
          access_(access),
          start_length_(start.relative.empty() ? 0 : start.relative.size() + 1),
          receive_(receive) {
        if (wanted.empty()) return;
        matches_ = tree.signatures().match(wanted);
        query_ = tree.next_query();
        for (void* owner : matches_->owners) {
            if (Entry* entry = static_cast<SignedFile*>(owner)->entry) entry->matched_by = query_;
        }
    }

    void pass_on(Folder& folder) {
        const size_t first_covered = covered_.size();
        entries_.clear();
        ranges_.clear();
        for (const Entry& entry : folder.entries) {
            if (entry.file && matches_ && entry.matched_by != query_) continue;
            if (entry.folder && tree_.refresh(access_, *entry.folder)) {
                covered_.push_back(entry.folder.get());
            } else {
                add(entry);
            }
        }
        const kerf_index_range* next_ranges = ranges_.data();
        for (kerf_index_entry& entry : entries_)
            entry.ranges = std::exchange(next_ranges, next_ranges + entry.range_count);

        const std::string_view relative =
            std::string_view(folder.relative).substr(std::min(start_length_, folder.relative.size()));
        const uint32_t flags = folder.entries.empty() ? KERF_INDEX_EMPTY : 0;
        if (receive_({sizeof(kerf_index_folder), flags, borrow(relative), entries_.size(), entries_.data()})) {
            for (size_t index = first_covered; index < covered_.size(); ++index) pass_on(*covered_[index]);
        }
        covered_.resize(first_covered);
    }

private:
    void add(const Entry& entry) {
        kerf_index_entry& added = entries_.emplace_back(sized<kerf_index_entry>());
        added.kind = entry.kind;
        added.name = borrow(entry.name);
        added.flags = (entry.ignored ? KERF_INDEX_IGNORED : 0) | (entry.is_mount ? KERF_INDEX_MOUNT : 0);
        if (!matches_ || !entry.file || !entry.file->verbatim || entry.file->blocks.size() < 2) return;
        added.bytes = entry.file->bytes;
        added.changed = entry.file->changed;
        uint64_t end = 0;
        for (const SignedFile::Block& block : entry.file->blocks) {
            const uint64_t offset = std::exchange(end, end + block.bytes);
            if (!matches_->include(block.slot)) continue;
            kerf_index_range* last = added.range_count > 0 ? &ranges_.back() : nullptr;
            if (last != nullptr && last->offset + last->bytes == offset && last->bytes < longest_range) {
                last->bytes += block.bytes;
            } else {
                ranges_.push_back({offset, block.bytes});
                ++added.range_count;
            }
        }
    }

    Tree& tree_;
    const Tree::Access& access_;
    size_t start_length_;
    const Receiver& receive_;
    std::optional<Signatures::Matches> matches_;
    uint16_t query_ = 0;
    std::vector<Folder*> covered_;  // a stack, of those yet to be passed on
    std::vector<kerf_index_entry> entries_;
    std::vector<kerf_index_range> ranges_;
};

}  // namespace

bool select(Tree& tree, const Tree::Access& access, const Path& start, std::string_view relative,
            const kerf_index_query& query, const Receiver& receive) {
    Folder* folder = descend(tree, access, relative);
    if (folder == nullptr) return false;
    // A walk that starts further down may find other rules: those of the global file are anchored at its start.
    if (!relative.empty() && kit::IgnoreChain::above(access.files, start).digest() != folder->inherited.digest())
        return false;
    Selection(tree, access, *folder, wanted_by(query), receive).pass_on(*folder);
    return true;
}

}  // namespace kerf::indexing
