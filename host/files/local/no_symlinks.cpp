#include "files/local/no_symlinks.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>

#include <climits>
#include <string>

namespace kerf::host {
namespace {

int openat2(int folder, const char* path, int flags, mode_t mode) {
    open_how how{static_cast<uint64_t>(flags), mode, RESOLVE_NO_SYMLINKS | RESOLVE_BENEATH};
    return static_cast<int>(syscall(SYS_openat2, folder, path, &how, sizeof how));
}

/// Old kernels lack the call, and some container profiles block it.
bool has_openat2() {
    static const bool works = openat2(-1, "a", O_PATH, 0) < 0 && errno == EBADF;
    return works;
}

}  // namespace

Fd open_without_symlinks(int folder, std::string_view relative, int flags, mode_t mode) {
    const bool whole_paths = has_openat2();
    Fd current;
    while (true) {
        size_t step = relative.find('/');
        if (whole_paths) step = relative.size() < PATH_MAX ? std::string_view::npos : relative.rfind('/', PATH_MAX - 1);
        const bool last = step == std::string_view::npos;
        const std::string part(relative.empty() ? "." : relative.substr(0, step));
        const int from = current ? current.get() : folder;
        const int wanted = (last ? flags : O_PATH | O_DIRECTORY) | O_NOFOLLOW | O_CLOEXEC;
        Fd next(whole_paths ? openat2(from, part.c_str(), wanted, last ? mode : 0)
                            : openat(from, part.c_str(), wanted, mode));
        if (last || !next) return next;
        current = std::move(next);
        relative.remove_prefix(step + 1);
    }
}

}  // namespace kerf::host
