#include "files/file_state.hpp"

#include <algorithm>

namespace kerf::host {

State read_state(const Location& file, kerf_stat& stat) {
    if (stat.kind == KERF_ABSENT) return {};
    if (stat.kind == KERF_SYMLINK) return {.kind = KERF_SYMLINK, .bytes = file.backend->read_link(file.path)};
    if (stat.kind != KERF_FILE) throw Error(stat.kind == KERF_FOLDER ? "it is a folder" : "it is not a regular file");

    const auto reader = file.backend->open(file.path, stat);
    State state{KERF_FILE, stat.mode, stat.owner, stat.group};
    size_t filled = 0;
    for (size_t count = 1; count > 0; filled += count) {
        if (std::max<uint64_t>(filled, stat.bytes) > max_state_bytes)
            throw Error("it is over the limit of 512 MiB for a change that can be undone");
        if (filled == state.bytes.size()) state.bytes.resize(filled == 0 ? stat.bytes + 1 : 2 * filled);
        count = reader->read(state.bytes.data() + filled, state.bytes.size() - filled);
    }
    state.bytes.resize(filled);
    return state;
}

bool has_state(const Location& file, const State& state) {
    kerf_stat stat = file.stat();
    if (stat.kind != state.kind || (stat.kind == KERF_FILE && stat.bytes != state.bytes.size())) return false;
    return read_state(file, stat).holds_same_as(state.borrowed());
}

}  // namespace kerf::host
