#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <array>
#include <cstdio>
#include <map>
#include <set>

#include "files/local/local_backend.hpp"

namespace kerf::host {
namespace {

// From this many files on, one sync of their file system is quicker than a disk flush for each.
constexpr size_t many_files = 32;

template <class Fetch>
std::string fetch_sized(Fetch fetch) {
    const ssize_t size = fetch(nullptr, 0);
    if (size == 0 || (size < 0 && errno == ENOTSUP)) return "";
    if (size < 0) throw system_error();
    std::string bytes(static_cast<size_t>(size), '\0');
    bytes.resize(static_cast<size_t>(or_throw([&] { return fetch(bytes.data(), bytes.size()); })));
    return bytes;
}

std::map<std::string, std::string> extended_attributes(int file) {
    std::map<std::string, std::string> attributes;
    const std::string names = fetch_sized([&](char* out, size_t size) { return flistxattr(file, out, size); });
    for (size_t at = 0; at < names.size(); at = names.find('\0', at) + 1) {
        const char* name = names.c_str() + at;
        attributes[name] = fetch_sized([&](char* out, size_t size) { return fgetxattr(file, name, out, size); });
    }
    return attributes;
}

/// Access control lists and security labels are extended attributes too, and a new file may have inherited others.
bool copy_extended_attributes(int from, int to) {
    auto present = extended_attributes(to);
    for (const auto& [name, value] : extended_attributes(from)) {
        const auto same = present.extract(name);
        if ((!same || same.mapped() != value) && fsetxattr(to, name.c_str(), value.data(), value.size(), 0) != 0)
            return false;
    }
    return std::all_of(present.begin(), present.end(),
                       [&](const auto& extra) { return fremovexattr(to, extra.first.c_str()) == 0; });
}

void set_modified(int file, int64_t nanoseconds) {
    constexpr int64_t second = 1'000'000'000;
    const std::array<timespec, 2> times{
        {{0, UTIME_OMIT}, {nanoseconds / second, std::max<int64_t>(nanoseconds % second, 0)}}};
    if (nanoseconds != 0) futimens(file, times.data());
}

class LocalWriter : public Writer {
public:
    LocalWriter(Fd file, Attributes attributes, Fd model, bool existed)
        : file_(std::move(file)), attributes_(std::move(attributes)), model_(std::move(model)), existed_(existed) {}

    void write(std::string_view bytes) override {
        write_all(file_.get(), bytes);
        size_ += static_cast<off_t>(bytes.size());
    }

    void finish(bool durable) override {
        const int file = file_.get();
        if (existed_) or_throw([&] { return ftruncate(file, size_); });
        // Writing clears set-id bits and so does a new owner, so the mode comes last.
        struct stat now {};
        or_throw([&] { return fstat(file, &now); });
        const bool owned = attributes_.owner == KERF_KEEP ||
                           (now.st_uid == attributes_.owner && now.st_gid == attributes_.group) ||
                           fchown(file, attributes_.owner, attributes_.group) == 0;
        const bool labelled = !model_ || (owned && copy_extended_attributes(model_.get(), file));
        const bool has_mode = attributes_.mode == KERF_KEEP || fchmod(file, attributes_.mode) == 0;
        if (model_ && !(labelled && has_mode))
            throw Error("a new file cannot be given its attributes", KERF_UNSUPPORTED);
        set_modified(file, attributes_.modified);
        if (durable) or_throw([&] { return fsync(file); });
        // A network file system may report a failed write only here.
        if (::close(file_.release()) != 0 && errno != EINTR) throw system_error();
    }

private:
    Fd file_;
    Attributes attributes_;
    Fd model_;
    bool existed_;
    off_t size_ = 0;
};

}  // namespace

std::unique_ptr<Writer> LocalBackend::create(const std::string& path, const Attributes& attributes) {
    // Opened for writing, since a rename must not get round the file's own permissions.
    Fd model = attributes.like.empty() ? Fd() : must_open(attributes.like, O_PATH);
    if (model) {
        const Entry original = entry(attributes.like);
        or_throw([&] { return faccessat(original.folder.get(), original.name.c_str(), W_OK, AT_EACCESS); });
        model = must_open(attributes.like, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    }
    // Private until it is whole, unless it is to have the usual mode anyway.
    Fd file = try_open(path, O_WRONLY | O_CREAT | O_EXCL, attributes.mode == KERF_KEEP ? 0666 : 0600);
    if (!file && model && (errno == EACCES || errno == EPERM || errno == EROFS)) {
        throw Error("its folder takes no new files", KERF_UNSUPPORTED);
    }
    if (!file) throw system_error();
    return std::make_unique<LocalWriter>(std::move(file), attributes, std::move(model), false);
}

std::unique_ptr<Writer> LocalBackend::overwrite(const std::string& path) {
    Fd file = must_open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY);
    struct stat found {};
    or_throw([&] { return fstat(file.get(), &found); });
    if (!S_ISREG(found.st_mode)) throw Error("it is not a regular file");
    const bool has_set_id = (found.st_mode & (S_ISUID | S_ISGID)) != 0;
    return std::make_unique<LocalWriter>(std::move(file), Attributes{has_set_id ? found.st_mode & 07777U : KERF_KEEP},
                                         Fd(), true);
}

void LocalBackend::make_symlink(const std::string& path, const std::string& target) {
    const Entry link = entry(path);
    or_throw([&] { return symlinkat(target.c_str(), link.folder.get(), link.name.c_str()); });
}

void LocalBackend::make_folder(const std::string& path) {
    const Entry folder = entry(path);
    or_throw([&] { return mkdirat(folder.folder.get(), folder.name.c_str(), 0777); });
}

void LocalBackend::set_folder_attributes(const std::string& path, const Attributes& attributes) {
    // Not every user may set an owner, nor every file system a mode.
    const Fd folder = must_open(path, O_RDONLY | O_DIRECTORY);
    if (attributes.owner != KERF_KEEP) std::ignore = fchown(folder.get(), attributes.owner, attributes.group);
    if (attributes.mode != KERF_KEEP) fchmod(folder.get(), attributes.mode);
    set_modified(folder.get(), attributes.modified);
}

void LocalBackend::rename(const std::string& from, const std::string& to, bool replace) {
    const Entry source = entry(from);
    const Entry target = entry(to);
    const auto attempt = [&](unsigned flags) {
        return renameat2(source.folder.get(), source.name.c_str(), target.folder.get(), target.name.c_str(), flags) ==
               0;
    };
    if (attempt(replace ? 0 : RENAME_NOREPLACE)) return;
    // Not every file system knows the flag.
    if (!replace && errno == EINVAL && attempt(0)) return;
    // EBUSY: the target is a mount point, such as a file bound into a container.
    if (errno == EXDEV || errno == EBUSY) throw Error(system_error().what(), KERF_UNSUPPORTED);
    throw system_error();
}

void LocalBackend::remove(const std::string& path, bool is_folder) {
    const Entry doomed = entry(path);
    or_throw([&] { return unlinkat(doomed.folder.get(), doomed.name.c_str(), is_folder ? AT_REMOVEDIR : 0); });
}

void LocalBackend::sync(std::span<const std::string> paths) {
    std::set<dev_t> synced;
    for (const std::string& path : paths) {
        const Fd file = must_open(path, O_RDONLY | O_NONBLOCK);
        struct stat found {};
        or_throw([&] { return fstat(file.get(), &found); });
        if (paths.size() < many_files) {
            // Some file systems cannot sync a folder, and have no need to.
            if (fsync(file.get()) != 0 && !(errno == EINVAL && S_ISDIR(found.st_mode))) throw system_error();
        } else if (synced.insert(found.st_dev).second) {
            or_throw([&] { return syncfs(file.get()); });
        }
    }
}

}  // namespace kerf::host
