#include "private_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace kerf::shell {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = "kerf-jobs-";
// It appears once its folder is locked, so a folder that has it and is not locked was left behind.
constexpr auto marker = "in-use";

Fd open_folder(const fs::path& folder) {
    return Fd(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

void remove_abandoned(const fs::path& parent) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(parent, ignored)) {
        if (!entry.path().filename().native().starts_with(prefix)) continue;
        const Fd folder = open_folder(entry.path());
        struct stat about {};
        if (folder && fstat(folder.get(), &about) == 0 && about.st_uid == geteuid() &&
            faccessat(folder.get(), marker, F_OK, 0) == 0 && flock(folder.get(), LOCK_EX | LOCK_NB) == 0) {
            fs::remove_all(entry.path(), ignored);
        }
    }
}

}  // namespace

PrivateFolder::~PrivateFolder() {
    std::error_code ignored;
    if (!path_.empty()) fs::remove_all(path_, ignored);
}

fs::path PrivateFolder::path() {
    const std::lock_guard lock(mutex_);
    // A cleaner of temporary files may have taken it.
    if (!path_.empty() && fs::exists(path_ / marker)) return path_;
    const fs::path parent = fs::absolute(fs::temp_directory_path());
    remove_abandoned(parent);
    std::string name = parent / (std::string(prefix) + "XXXXXX");
    if (mkdtemp(name.data()) == nullptr) throw system_error();
    path_ = name;
    lock_ = open_folder(path_);
    or_throw([&] { return flock(lock_.get(), LOCK_EX); });
    or_throw([&] { return mkdirat(lock_.get(), marker, 0700); });
    return path_;
}

}  // namespace kerf::shell
