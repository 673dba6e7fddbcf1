#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <array>
#include <climits>
#include <vector>

#include "files/local/local_backend.hpp"
#include "files/local/no_symlinks.hpp"

namespace kerf::host {
namespace {

constexpr int max_threads = 16;  // past this, a walk waits for the kernel's locks
// O_NONBLOCK: a FIFO that took a file's place must not hang the open.
constexpr int read_flags = O_RDONLY | O_NONBLOCK | O_NOCTTY;

uint32_t kind_of(unsigned mode) {
    if (S_ISREG(mode)) return KERF_FILE;
    if (S_ISDIR(mode)) return KERF_FOLDER;
    return S_ISLNK(mode) ? KERF_SYMLINK : KERF_SPECIAL;
}

kerf_stat stat_of(int descriptor) {
    struct statx found {};
    or_throw([&] { return statx(descriptor, "", AT_EMPTY_PATH, STATX_BASIC_STATS | STATX_BTIME, &found); });
    // Unsigned, because a date past the year 2262 overflows.
    const auto time = [](const statx_timestamp& at) {
        return static_cast<int64_t>(static_cast<uint64_t>(at.tv_sec) * 1'000'000'000 + at.tv_nsec);
    };
    return {.size = sizeof(kerf_stat),
            .kind = kind_of(found.stx_mode),
            .mode = found.stx_mode & 07777U,
            .owner = found.stx_uid,
            .group = found.stx_gid,
            .links = found.stx_nlink,
            .bytes = found.stx_size,
            .device = makedev(found.stx_dev_major, found.stx_dev_minor),
            .inode = found.stx_ino,
            .modified = time(found.stx_mtime),
            .changed = time(found.stx_ctime),
            .accessed = time(found.stx_atime),
            .created = (found.stx_mask & STATX_BTIME) != 0 ? time(found.stx_btime) : 0};
}

class LocalReader : public Reader {
public:
    LocalReader(Fd file, kerf_stat& stat) : file_(std::move(file)) {
        stat = stat_of(file_.get());
        if (stat.kind != KERF_FILE) throw Error("it is not a regular file");
        size_ = stat.bytes;
    }

    size_t read(char* buffer, size_t capacity) override {
        if (at_end_) return 0;
        const auto count = static_cast<size_t>(or_throw([&] { return ::read(file_.get(), buffer, capacity); }));
        position_ += count;
        // A short read up to the known size is the end. That saves one call in five when searching small files.
        at_end_ = count < capacity && position_ == size_;
        return count;
    }

    void seek(uint64_t offset) override {
        if (offset != position_) or_throw([&] { return lseek(file_.get(), static_cast<off_t>(offset), SEEK_SET); });
        position_ = offset;
        at_end_ = false;
    }

private:
    Fd file_;
    uint64_t size_ = 0;
    uint64_t position_ = 0;
    bool at_end_ = false;
};

class LocalFolder : public Folder {
public:
    explicit LocalFolder(Fd folder) : folder_(std::move(folder)) {}

    void list(const Receiver& receive) override {
        if (std::exchange(listed_, true)) or_throw([&] { return lseek(folder_.get(), 0, SEEK_SET); });
        alignas(dirent64) std::array<char, 32768> buffer;
        std::vector<kerf_entry> entries;
        while (const auto filled = or_throw([&] { return getdents64(folder_.get(), buffer.data(), buffer.size()); })) {
            entries.clear();
            for (ssize_t at = 0; at < filled;) {
                const auto* record = reinterpret_cast<const dirent64*>(buffer.data() + at);
                at += record->d_reclen;
                const std::string_view name = record->d_name;
                if (name != "." && name != "..")
                    entries.push_back({sizeof(kerf_entry), kind(*record), borrow(name), -1, 0});
            }
            receive(entries);
        }
    }

    std::unique_ptr<Reader> open(std::string_view name, kerf_stat& stat) override {
        std::array<char, NAME_MAX + 1> terminated;
        if (name.size() > NAME_MAX) throw system_error(ENAMETOOLONG);
        terminated[name.copy(terminated.data(), NAME_MAX)] = '\0';
        Fd file(
            or_throw([&] { return openat(folder_.get(), terminated.data(), read_flags | O_NOFOLLOW | O_CLOEXEC); }));
        return std::make_unique<LocalReader>(std::move(file), stat);
    }

private:
    uint32_t kind(const dirent64& record) const {
        if (record.d_type != DT_UNKNOWN) return kind_of(DTTOIF(record.d_type));
        struct stat found {};
        return fstatat(folder_.get(), record.d_name, &found, AT_SYMLINK_NOFOLLOW) == 0 ? kind_of(found.st_mode)
                                                                                       : uint32_t{KERF_SPECIAL};
    }

    Fd folder_;
    bool listed_ = false;
};

uint32_t usable_cores() {
    cpu_set_t allowed;
    const int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : max_threads;
    return static_cast<uint32_t>(std::clamp(count, 1, max_threads));
}

}  // namespace

LocalBackend::LocalBackend() : cores_(usable_cores()) {
    anchors_["/"] = Fd(or_throw([] { return ::open("/", O_PATH | O_DIRECTORY | O_CLOEXEC); }));
}

void LocalBackend::confine_to(const std::string& root) {
    Fd folder = LocalBackend().must_open(root, O_PATH | O_DIRECTORY);
    if (!std::exchange(confined_, true)) anchors_.clear();
    anchors_[root] = std::move(folder);
}

Fd LocalBackend::try_open(std::string_view path, int flags, mode_t mode) const {
    for (const auto& [anchor, folder] : anchors_) {
        if (const auto relative = kit::path_below(anchor, path))
            return open_without_symlinks(folder.get(), *relative, flags, mode);
    }
    errno = EACCES;
    return {};
}

Fd LocalBackend::must_open(std::string_view path, int flags, mode_t mode) const {
    Fd opened = try_open(path, flags, mode);
    if (!opened) throw errno == ELOOP ? Error("a symlink has taken the place of part of its path") : system_error();
    return opened;
}

LocalBackend::Entry LocalBackend::entry(const std::string& path) const {
    const size_t slash = path.rfind('/');
    return {must_open(std::string_view(path).substr(0, std::max<size_t>(slash, 1)), O_PATH | O_DIRECTORY),
            path.substr(slash + 1)};
}

kerf_stat LocalBackend::stat(const std::string& path) {
    if (const Fd found = try_open(path, O_PATH)) return stat_of(found.get());
    if (errno != ENOENT && errno != ENOTDIR) throw system_error();
    return sized<kerf_stat>();
}

std::string LocalBackend::read_link(const std::string& path) {
    const Entry link = entry(path);
    std::string target(PATH_MAX, '\0');
    target.resize(static_cast<size_t>(
        or_throw([&] { return readlinkat(link.folder.get(), link.name.c_str(), target.data(), target.size()); })));
    return target;
}

std::unique_ptr<Folder> LocalBackend::open_folder(const std::string& path) {
    return std::make_unique<LocalFolder>(must_open(path, O_RDONLY | O_DIRECTORY));
}

std::unique_ptr<Reader> LocalBackend::open(const std::string& path, kerf_stat& stat) {
    return std::make_unique<LocalReader>(must_open(path, read_flags), stat);
}

}  // namespace kerf::host
