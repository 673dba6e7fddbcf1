#include "files/locks.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <chrono>
#include <map>
#include <thread>
#include <vector>

#include "log.hpp"

namespace kerf::host {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 45s;
// Each backend has a zone of its own, so that a slow remote change never holds up a local one.
constexpr unsigned zone_bits = 40;
constexpr unsigned zone_count_bits = 20;
// The kernel keeps a file's locks in a list, so taking many costs their number squared. A larger change takes the zone.
constexpr size_t max_separate_locks = 2048;

/// FNV-1a: every version of kerf must find the same byte for a file.
uint64_t stable_hash(std::string_view text, unsigned bits) {
    uint64_t hash = 0xCBF29CE484222325;
    for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
    return (hash ^ (hash >> bits)) & ((uint64_t{1} << bits) - 1);
}

Fd open_lock_file() {
    for (const std::string& path : FileLocks::possible_files()) {
        Fd file(open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600));
        if (!file && (errno == EMFILE || errno == ENFILE)) throw system_error();
        struct stat found {};
        if (file && fstat(file.get(), &found) == 0 && S_ISREG(found.st_mode) && found.st_uid == geteuid()) return file;
    }
    static const Fd private_file = [] {
        log(KERF_LOG_WARN,
            "No lock file can be made in /tmp or /dev/shm, so edits take turns only within this process.");
        return Fd(or_throw([] { return memfd_create("kerf.lock", MFD_CLOEXEC); }));
    }();
    return Fd(
        or_throw([] { return open(fmt::format("/proc/self/fd/{}", private_file.get()).c_str(), O_RDWR | O_CLOEXEC); }));
}

}  // namespace

std::vector<std::string> FileLocks::possible_files() {
    // Fixed places: clients start servers with differing environments, and all of them must meet.
    return {fmt::format("/tmp/kerf-{}.lock", geteuid()), fmt::format("/dev/shm/kerf-{}.lock", geteuid())};
}

FileLocks::FileLocks(std::span<const Claim> claims, const std::function<void()>& keep_waiting)
    : file_(open_lock_file()) {
    const bool whole_zones = claims.size() > max_separate_locks;
    std::map<uint64_t, uint64_t> ranges;
    for (const auto& [location, stat] : claims) {
        const uint64_t zone = stable_hash(location->backend->identity(), zone_count_bits) << zone_bits;
        if (whole_zones) {
            ranges[zone] = uint64_t{1} << zone_bits;
            continue;
        }
        ranges[zone + stable_hash(location->path, zone_bits)] = 1;
        if (stat.kind == KERF_FILE && stat.links > 1)
            ranges[zone + stable_hash(fmt::format("{}:{}", stat.device, stat.inode), zone_bits)] = 1;
    }

    // A blocking lock could be neither cancelled nor timed.
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (const auto& [start, length] : ranges) {
        flock range{F_WRLCK, SEEK_SET, static_cast<off_t>(start), static_cast<off_t>(length), 0};
        for (auto pause = 100us; fcntl(file_.get(), F_OFD_SETLK, &range) != 0; pause = std::min(2 * pause, 3200us)) {
            if (errno != EAGAIN && errno != EACCES && errno != EINTR) throw system_error();
            if (std::chrono::steady_clock::now() > deadline)
                throw Error("Another change has held the file for 45 s. Try again.");
            keep_waiting();
            std::this_thread::sleep_for(pause);
        }
    }
}

}  // namespace kerf::host
