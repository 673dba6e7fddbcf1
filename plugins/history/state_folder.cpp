#include "state_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdio>
#include <ctime>
#include <filesystem>

namespace kerf::history {
namespace {

void make_private_folder(const std::string& path) {
    std::filesystem::create_directories(std::filesystem::path(path).parent_path());
    if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) throw system_error();
    struct stat found {};
    or_throw([&] { return stat(path.c_str(), &found); });
    if (!S_ISDIR(found.st_mode) || found.st_uid != geteuid() || (found.st_mode & S_ISVTX) != 0)
        throw Error("it is not a folder of this user's own");
    if ((found.st_mode & 077U) != 0) or_throw([&] { return chmod(path.c_str(), 0700); });
}

}  // namespace

std::shared_ptr<Store> StateFolder::store() {
    const std::lock_guard lock(mutex_);
    // Another process may have set the database aside, or someone may have cleared the folder.
    if (!store_ || (store_->on_disk() && database_inode() != inode_)) open(nullptr);
    return store_;
}

std::shared_ptr<Store> StateFolder::existing_store() {
    return path_ != "none" && database_inode() != 0 ? store() : nullptr;
}

std::shared_ptr<Store> StateFolder::replace(const std::shared_ptr<Store>& failed, const DatabaseError& failure) {
    const std::lock_guard lock(mutex_);
    if (store_ != failed || !failed->on_disk()) return store_;
    if (failure.is_corruption()) {
        open(&failure);
    } else {
        keep_in_memory(failure.what());
    }
    return store_;
}

uint64_t StateFolder::database_inode() const {
    struct stat found {};
    return stat(database().c_str(), &found) == 0 ? found.st_ino : 0;
}

void StateFolder::open(const DatabaseError* corruption) {
    if (path_ == "none") {
        store_ = std::make_shared<Store>("");
        return;
    }
    try {
        make_private_folder(path_);
        // One process at a time creates the tables, or sets a database aside.
        const Fd turn = hold(opening_byte, true);
        if (corruption != nullptr && database_inode() == inode_) set_aside(*corruption);
        try {
            store_ = std::make_shared<Store>(database());
        } catch (const DatabaseError& failure) {
            if (!failure.is_corruption()) throw;
            set_aside(failure);
            store_ = std::make_shared<Store>(database());
        }
        inode_ = database_inode();
    } catch (const std::exception& failure) {
        keep_in_memory(failure.what());
    }
}

void StateFolder::set_aside(const DatabaseError& corruption) const {
    const std::string aside = fmt::format("{}.corrupt-{}-{}", database(), std::time(nullptr), getpid());
    or_throw([&] { return std::rename(database().c_str(), aside.c_str()); });
    for (const char* suffix : {"-wal", "-shm"}) std::rename((database() + suffix).c_str(), (aside + suffix).c_str());
    host_.log(KERF_LOG_WARN,
              fmt::format("{} The corrupt database is now {}, and a new one is started.", corruption.what(), aside));
}

void StateFolder::keep_in_memory(std::string_view reason) {
    host_.log(
        KERF_LOG_WARN,
        fmt::format("The history in {} cannot be used ({}), so it is kept in memory until kerf ends.", path_, reason));
    store_ = std::make_shared<Store>("");
}

Fd StateFolder::hold(uint64_t byte, bool wait) const {
    Fd file(or_throw([&] { return ::open((path_ + "/owners.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600); }));
    flock range{F_WRLCK, SEEK_SET, static_cast<off_t>(byte), 1, 0};
    while (fcntl(file.get(), wait ? F_OFD_SETLKW : F_OFD_SETLK, &range) != 0) {
        if (errno == EAGAIN || errno == EACCES) return {};
        if (errno != EINTR) throw system_error();
    }
    return file;
}

}  // namespace kerf::history
