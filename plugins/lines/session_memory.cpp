#include "session_memory.hpp"

namespace kerf::lines {

FileRecord* SessionMemory::find(std::string_view file) {
    const auto found = by_file_.find(file);
    if (found == by_file_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return &found->second->record;
}

FileRecord& SessionMemory::find_or_add(const kerf_text& text) {
    if (FileRecord* known = find(view(text.file))) return *known;
    Entry& entry = entries_.emplace_front(Entry{std::string(view(text.file)), FileRecord(text)});
    by_file_.emplace(entry.file, entries_.begin());
    return entry.record;
}

void SessionMemory::forget(std::string_view file) {
    const auto entry = by_file_.extract(file);
    if (!entry) return;
    bytes_ -= entry.mapped()->bytes;
    entries_.erase(entry.mapped());
}

void SessionMemory::fit_into(size_t budget) {
    if (entries_.empty()) return;
    Entry& latest = entries_.front();
    bytes_ -= latest.bytes;
    bytes_ += latest.bytes = latest.record.bytes() + latest.file.capacity();
    while (bytes_ > budget) forget(entries_.back().file);
}

}  // namespace kerf::lines
