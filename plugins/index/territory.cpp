#include "territory.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <mntent.h>
#include <poll.h>
#include <sys/vfs.h>

#include <array>
#include <climits>
#include <filesystem>
#include <memory>

#include "kerf/kit/names.hpp"

namespace kerf::indexing {
namespace {

constexpr auto mount_table = "/proc/self/mounts";

constexpr uint32_t zfs_magic = 0x2FC12FC1;
constexpr uint32_t bcachefs_magic = 0xCA451A4E;
constexpr std::array<uint32_t, 8> local_file_systems{EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,       BTRFS_SUPER_MAGIC,
                                                     F2FS_SUPER_MAGIC, OVERLAYFS_SUPER_MAGIC, TMPFS_MAGIC,
                                                     zfs_magic,        bcachefs_magic};

std::string real_path(const char* path) {
    std::error_code missing;
    return path == nullptr ? "" : std::filesystem::canonical(path, missing).string();
}

}  // namespace

bool is_too_wide(std::string_view path) {
    const std::string homes = real_path("/home");
    const auto in_homes = homes.empty() ? std::nullopt : kit::path_below(homes, path);
    return path == "/" || path == real_path("/root") || (in_homes && in_homes->find('/') == std::string_view::npos) ||
           kit::path_below(path, real_path(std::getenv("HOME")));
}

bool shows_all_changes(const std::string& path) {
    struct statfs found {};
    return statfs(path.c_str(), &found) == 0 &&
           std::count(local_file_systems.begin(), local_file_systems.end(), static_cast<uint32_t>(found.f_type)) > 0;
}

MountPoints::MountPoints(std::string top)
    : top_(std::move(top)), table_(or_throw([] { return open(mount_table, O_RDONLY | O_CLOEXEC); })), points_(read()) {}

bool MountPoints::update() {
    pollfd table{table_.get(), POLLPRI, 0};
    if (or_throw([&] { return poll(&table, 1, 0); }) == 0) return false;
    const Points before = std::exchange(points_, read());
    return before != points_;
}

MountPoints::Points MountPoints::read() const {
    const std::unique_ptr<FILE, int (*)(FILE*)> table(setmntent(mount_table, "re"), endmntent);
    if (!table) throw system_error();
    Points points;
    mntent mount{};
    std::string text(8 * PATH_MAX, '\0');
    while (getmntent_r(table.get(), &mount, text.data(), static_cast<int>(text.size())) != nullptr) {
        if (const auto below = kit::path_below(top_, mount.mnt_dir); below && !below->empty()) points.emplace(*below);
    }
    return points;
}

}  // namespace kerf::indexing
