#include "files/folders_above.hpp"

#include <vector>

namespace kerf::host {

uint32_t missing_folders(const Location& file) {
    uint32_t count = 0;
    for (Location folder = file.parent(); folder.stat().kind == KERF_ABSENT; folder = folder.parent()) ++count;
    return count;
}

void make_folders(const Location& file, uint32_t count) {
    std::vector<Location> folders;
    while (folders.size() < count) folders.push_back((folders.empty() ? file : folders.back()).parent());
    for (; !folders.empty(); folders.pop_back()) {
        try {
            file.backend->make_folder(folders.back().path);
        } catch (const Error& failure) {
            if (failure.status() != KERF_EXISTS) throw;
        }
    }
}

void remove_folders(const Location& file, uint32_t count) {
    for (Location folder = file.parent(); count-- > 0; folder = folder.parent()) {
        try {
            file.backend->remove(folder.path, true);
        } catch (const Error& failure) {
            if (failure.status() != KERF_NOT_FOUND) return;
        }
    }
}

}  // namespace kerf::host
