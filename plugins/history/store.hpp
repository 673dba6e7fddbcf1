#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <span>
#include <vector>

#include "kerf/abi/history.h"
#include "sqlite.hpp"

namespace kerf::history {

constexpr uint64_t format_version = 1;

struct Limits {
    uint64_t bytes = uint64_t{512} << 20U;
    std::chrono::seconds age = std::chrono::days(7);
    uint64_t changes_per_file = 10;  // these go last when room is needed
};

/// The history's tables; docs/undo.md describes them. See kerf_history_service. Safe for all threads.
class Store {
public:
    /// An empty `file` keeps it in memory. Throws DatabaseError before anything is written to a newer kerf's.
    explicit Store(const std::string& file, Limits limits = {});

    bool on_disk() const { return on_disk_; }

    void record(uint64_t change, uint64_t reverts, std::span<const kerf_step> steps, uint64_t bytes_to_come);
    void secure(uint64_t change, uint32_t in_place);
    void finish(uint64_t change, uint32_t outcome);

    /// Newest first.
    std::vector<uint64_t> unfinished();
    bool is_unfinished(uint64_t change);
    uint64_t latest(std::string_view file);
    std::vector<std::string> files(uint64_t change);
    /// Where a later change has overtaken a step of an unfinished one, there is nothing to go back to: `before` is
    /// `after`.
    void load(uint64_t change, uint32_t index, const std::function<void(const kerf_step&)>& receive);

private:
    static uint64_t seconds_since_1970(std::chrono::seconds ago = {});
    uint64_t known_version();
    void give_back_space();
    void prune(uint64_t newest);
    void drop(uint64_t sequence);

    std::mutex mutex_;
    Database database_;
    Limits limits_;
    bool on_disk_;
};

}  // namespace kerf::history
