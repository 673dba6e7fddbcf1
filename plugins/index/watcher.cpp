#include "watcher.hpp"

#include <sys/inotify.h>
#include <sys/ioctl.h>

#include <array>
#include <fstream>

namespace kerf::indexing {
namespace {

// A write through a mapping makes no event, but closing the file afterwards does.
constexpr uint32_t of_content = IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB;
constexpr uint32_t of_arrival = IN_CREATE | IN_MOVED_TO;
constexpr uint32_t of_departure = IN_DELETE | IN_MOVED_FROM | IN_DELETE_SELF | IN_MOVE_SELF;

Watcher::Change change_of(uint32_t mask) {
    if ((mask & of_content) != 0) return Watcher::Change::content;
    return (mask & of_arrival) != 0 ? Watcher::Change::arrival : Watcher::Change::departure;
}

}  // namespace

size_t WatchAllowances::read_limit() {
    size_t limit = 0;
    std::ifstream("/proc/sys/fs/inotify/max_user_watches") >> limit;
    return limit;
}

Watcher::Watcher(WatchAllowances& watches)
    : watches_(watches), inotify_(or_throw([] { return inotify_init1(IN_NONBLOCK | IN_CLOEXEC); })) {}

Watcher::Watch::~Watch() {
    inotify_rm_watch(watcher_.inotify_.get(), number_);
    watcher_.targets_.erase(number_);
}

std::unique_ptr<Watcher::Watch> Watcher::watch(const std::string& path, Folder& folder) {
    return add(path, of_content | of_arrival | of_departure | IN_ONLYDIR, watches_.folders, {&folder, nullptr});
}

std::unique_ptr<Watcher::Watch> Watcher::watch(const std::string& path, SignedFile& file) {
    return add(path, IN_ATTRIB, watches_.files, {nullptr, &file});
}

std::unique_ptr<Watcher::Watch> Watcher::add(const std::string& path, uint32_t mask, kit::Allowance& allowance,
                                             Target target) {
    kit::Allowance::Share share = allowance.take(1);
    if (!share) return nullptr;
    const int number = inotify_add_watch(inotify_.get(), path.c_str(), mask | IN_DONT_FOLLOW | IN_MASK_ADD);
    if (number < 0 || !targets_.emplace(number, target).second) return nullptr;
    return std::make_unique<Watch>(*this, number, std::move(share));
}

void Watcher::take_events(const std::function<void(const Event&)>& receive) {
    // Only what is there now: a busy writer must not keep a search here.
    int pending = 0;
    or_throw([&] { return ioctl(inotify_.get(), FIONREAD, &pending); });
    alignas(inotify_event) std::array<char, 16384> buffer;
    for (ssize_t left = pending; left > 0;) {
        const ssize_t filled = or_throw([&] { return read(inotify_.get(), buffer.data(), buffer.size()); });
        left -= filled;
        for (const char* at = buffer.data(); at < buffer.data() + filled;) {
            const auto* event = reinterpret_cast<const inotify_event*>(at);
            at += sizeof(inotify_event) + event->len;
            if ((event->mask & IN_Q_OVERFLOW) != 0) {
                receive({nullptr, nullptr, "", Change::departure});
            } else if (const auto known = targets_.find(event->wd); known != targets_.end()) {
                receive({known->second.folder, known->second.file, event->len > 0 ? event->name : "",
                         change_of(event->mask)});
            }
        }
    }
}

}  // namespace kerf::indexing
