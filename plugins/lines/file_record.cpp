#include "file_record.hpp"

#include <algorithm>

#include "kerf/cpp/boundary.hpp"

namespace kerf::lines {
namespace {

constexpr uint64_t max_kept_lines = 1'000'000;
constexpr size_t max_recent_versions = 4;
constexpr size_t max_showings = 4096;
constexpr size_t max_removals = 16384;

bool covers_whole_file(uint32_t manner) { return manner == KERF_SHOWN_WHOLE || manner == KERF_SHOWN_DELTA; }

/// `keys` after `hunks`, which make them `size` long. `new_key` gives the key of a new line by its index.
template <class NewKey>
auto patched(const std::vector<kit::LineKey>& keys, std::span<const kerf_hunk> hunks, size_t size, NewKey new_key) {
    std::vector<kit::LineKey> result;
    result.reserve(size);
    const kit::LineKey* kept = keys.data();
    for (const kerf_hunk& hunk : hunks) {
        result.insert(result.end(), kept, keys.data() + hunk.old_first);
        for (size_t offset = 0; offset < hunk.new_count; ++offset) result.push_back(new_key(hunk.new_first + offset));
        kept = keys.data() + hunk.old_first + hunk.old_count;
    }
    result.insert(result.end(), kept, keys.data() + keys.size());
    return std::make_shared<const std::vector<kit::LineKey>>(std::move(result));
}

}  // namespace

FileRecord::Keys FileRecord::keys_of(const kerf_text& text) {
    if (text.has_content == 0 || text.line_count > max_kept_lines) return nullptr;
    auto keys = std::make_shared<const std::vector<kit::LineKey>>(kit::line_keys(view(text.content)));
    if (keys->size() != text.line_count) throw Error("A text was reported with the wrong number of lines.");
    return keys;
}

FileRecord::Keys FileRecord::keys_after(const kerf_text& text, std::span<const kerf_hunk> hunks) const {
    if (text.has_content == 0 || text.line_count > max_kept_lines) return nullptr;
    // Hashing is most of the cost of an edit in a long file, so only the new lines are hashed.
    const kit::Lines lines(view(text.content));
    if (lines.size() != text.line_count) throw Error("A text was reported with the wrong number of lines.");
    return patched(*keys_, hunks, lines.size(), [&](size_t index) { return kit::line_key(lines[index]); });
}

void FileRecord::meet(const kerf_text& text, const Asker& asker, bool keep_lines) {
    if (expected_ && expected_->digest == text.digest) settle_edit(true, asker);
    if (text.digest != present_.digest) {
        expected_.reset();
        Expected change{text.digest, {}, keys_ || keep_lines ? keys_of(text) : nullptr, Author::other};
        if (keys_ && change.keys) {
            change.hunks = kit::diff(*keys_, *change.keys);
        } else {
            change.hunks = {{0, identity().line_count(), 0, text.line_count}};
            change.author = Author::unknown;
        }
        advance(std::move(change), asker);
    }
    if (text.line_count != identity().line_count()) throw Error("A text was reported with the wrong number of lines.");
    if (keep_lines && !keys_) keys_ = keys_of(text);
}

void FileRecord::advance(Expected change, const Asker& asker) {
    const Version version = present_.version + 1;
    const bool own = change.author == Author::session;
    Snapshot next{change.digest, version,
                  identity().after(change.hunks, change.author, version, own ? &removed_by_session_ : nullptr)};
    if (removed_by_session_.size() > max_removals) {
        removed_by_session_.erase(removed_by_session_.begin(), removed_by_session_.end() - max_removals / 2);
    }
    if (!own && !change.hunks.empty()) last_outside_change_ = version;

    present_.replaced_at = asker.now;
    recent_.push_back(std::exchange(present_, std::move(next)));
    if (recent_.size() > max_recent_versions) recent_.pop_front();
    keys_ = std::move(change.keys);
}

const FileRecord::Snapshot* FileRecord::recent_version(const kerf_text& text, const Asker& asker) const {
    if (text.digest == present_.digest || (expected_ && expected_->digest == text.digest)) return nullptr;
    const auto found = std::find_if(recent_.rbegin(), recent_.rend(), [&](const Snapshot& past) {
        return past.digest == text.digest && past.identity.line_count() == text.line_count &&
               past.replaced_at > asker.arrival;
    });
    return found == recent_.rend() ? nullptr : &*found;
}

void FileRecord::add_showing(const kerf_text& text, uint32_t manner, std::span<const kerf_line_id> ids, Sent sent,
                             const Asker& asker) {
    const Snapshot* past = recent_version(text, asker);
    if (past == nullptr) meet(text, asker, manner != KERF_SHOWN_HIT);
    if (covers_whole_file(manner)) {
        baseline_ = past == nullptr && !asker.shared ? keys_ : nullptr;
        baseline_sent_ = sent;
    }

    const Snapshot& shown = past != nullptr ? *past : present_;
    Showing showing(ids, shown.identity, shown.version, manner, std::move(sent));
    if (!showings_.empty() && showings_.back().sent->load() != 0 && showings_.back().repeats(showing)) return;
    showing_bytes_ += showing.bytes();
    showings_.push_back(std::move(showing));
    if (showings_.size() > max_showings) {
        showing_bytes_ -= showings_.front().bytes();
        showings_.pop_front();
    }
}

void FileRecord::expect_edit(const kerf_text& after, std::span<const kerf_hunk> hunks, const Asker& asker) {
    uint64_t passed = 0;
    uint64_t lines = identity().line_count();
    for (const kerf_hunk& hunk : hunks) {
        if (hunk.old_first < passed ||
            hunk.old_count > identity().line_count() - std::min(hunk.old_first, identity().line_count()) ||
            hunk.old_first > identity().line_count() ||
            hunk.new_first != hunk.old_first + lines - identity().line_count()) {
            throw Error("An edit was announced with hunks that do not fit the file.");
        }
        passed = hunk.old_first + hunk.old_count;
        lines += hunk.new_count - hunk.old_count;
    }
    if (lines != after.line_count) throw Error("An edit was announced with hunks that do not fit its result.");
    expected_ = Expected{after.digest,
                         {hunks.begin(), hunks.end()},
                         keys_ ? keys_after(after, hunks) : nullptr,
                         asker.shared ? Author::other : Author::session};
}

void FileRecord::settle_edit(bool committed, const Asker& asker) {
    auto edit = std::exchange(expected_, std::nullopt);
    if (!edit || !committed) return;
    carry_baseline(*edit);
    advance(std::move(*edit), asker);
}

void FileRecord::carry_baseline(const Expected& edit) {
    const Keys known = std::exchange(baseline_, nullptr);
    if (!known || !keys_ || !edit.keys) return;
    if (known == keys_) {
        baseline_ = edit.keys;
        return;
    }
    // The session knows its own edit, but not what others did before it. Where the two meet, it must look again.
    std::vector<kerf_hunk> hunks = edit.hunks;
    if (kit::rebase(hunks, kit::diff(*keys_, *known)) != nullptr) return;
    const size_t size = known->size() + edit.keys->size() - keys_->size();
    baseline_ = patched(*known, hunks, size, [&](size_t index) { return (*edit.keys)[index]; });
}

std::optional<kit::Delta> FileRecord::delta(const kerf_text& text, const Asker& asker) {
    if (!baseline_ || !counts_for(baseline_sent_, asker.arrival) || recent_version(text, asker) != nullptr)
        return std::nullopt;
    meet(text, asker, true);
    if (!baseline_ || !keys_) return std::nullopt;
    kit::Delta delta;
    if (baseline_ != keys_) delta.hunks = kit::diff(*baseline_, *keys_);
    if (!delta.hunks.empty()) {
        for (const kit::LineKey key : *baseline_) delta.old_hashes += static_cast<char>(key);
    }
    return delta;
}

bool FileRecord::removed_by_session(Serial serial) const {
    return std::any_of(removed_by_session_.begin(), removed_by_session_.end(),
                       [&](const Segment& part) { return serial >= part.first && serial - part.first < part.count; });
}

size_t FileRecord::bytes() const {
    const auto key_bytes = [](const Keys& keys) { return keys ? keys->capacity() * sizeof(kit::LineKey) : 0; };
    size_t segments = identity().segments().capacity() + removed_by_session_.capacity();
    for (const Snapshot& past : recent_) segments += past.identity.segments().capacity();
    constexpr size_t containers = 1536;  // what two deques take even when empty
    return sizeof(FileRecord) + containers + segments * sizeof(Segment) + showing_bytes_ + key_bytes(keys_) +
           (baseline_ != keys_ ? key_bytes(baseline_) : 0) +
           (expected_ ? key_bytes(expected_->keys) + expected_->hunks.capacity() * sizeof(kerf_hunk) : 0);
}

}  // namespace kerf::lines
