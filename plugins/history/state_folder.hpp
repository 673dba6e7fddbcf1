#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "kerf/cpp/descriptor.hpp"
#include "kerf/cpp/host.hpp"
#include "store.hpp"

namespace kerf::history {

/// Opens the store when it is first needed, and replaces one that fails, so that editing always goes on.
/// Safe for all threads.
class StateFolder {
public:
    /// `path` is absolute, or "none".
    StateFolder(const Host& host, std::string path) : host_(host), path_(std::move(path)) {}

    std::shared_ptr<Store> store();
    /// Null if there is no database yet, so that a server which only reads leaves nothing behind.
    std::shared_ptr<Store> existing_store();
    /// After `failed` threw `failure`: a new database if that one is corrupt, else one in memory.
    std::shared_ptr<Store> replace(const std::shared_ptr<Store>& failed, const DatabaseError& failure);

    /// A lock on one byte of a file in the folder, held until the result is closed or the process dies. A change's
    /// owner holds the byte of its id, which is how others know that it lives. Empty if it is taken, without `wait`.
    Fd hold(uint64_t byte, bool wait) const;

private:
    std::string database() const { return path_ + "/history.db"; }
    uint64_t database_inode() const;
    void open(const DatabaseError* corruption);
    void set_aside(const DatabaseError& corruption) const;
    void keep_in_memory(std::string_view reason);

    const Host& host_;
    std::string path_;
    std::mutex mutex_;
    std::shared_ptr<Store> store_;
    uint64_t inode_ = 0;
};

/// Bytes for hold() that no change's id can be.
constexpr uint64_t opening_byte = 0;
constexpr uint64_t recovery_byte = (uint64_t{1} << 62U) + 1;

}  // namespace kerf::history
