#pragma once

#include <list>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>

#include "file_record.hpp"

namespace kerf::lines {

/// One session's records, within a budget. The least recently used are forgotten first. Hold `mutex` to use it.
class SessionMemory {
public:
    /// Null if nothing is known of the file.
    FileRecord* find(std::string_view file);
    FileRecord& find_or_add(const kerf_text& text);
    void forget(std::string_view file);

    /// Takes stock of the record that was found last, then forgets records until the rest fit in `budget`.
    void fit_into(size_t budget);
    size_t bytes() const { return bytes_; }

    std::mutex mutex;
    /// The files for which each call has announced an edit.
    std::map<const kerf_call*, std::vector<std::string>> announced;

private:
    struct Entry {
        std::string file;
        FileRecord record;
        size_t bytes = 0;
    };

    std::list<Entry> entries_;  // most recently used first
    std::unordered_map<std::string_view, std::list<Entry>::iterator> by_file_;
    size_t bytes_ = 0;
};

}  // namespace kerf::lines
