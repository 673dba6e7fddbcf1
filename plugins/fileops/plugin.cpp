#include "tools.hpp"

namespace kerf::fileops {

Path existing_entry(const Call& call, std::string_view text) {
    Path path = call.files().existing(text, KERF_KEEP_SYMLINK);
    if (path.kind() == KERF_SPECIAL) throw Error(name_of(path) + " is a FIFO, socket or device, not a regular file.");
    return path;
}

namespace {

void start(Host& host) {
    add_tool<Mkdir>(host);
    add_tool<Move>(host);
    add_tool<Copy>(host);
    add_tool<Remove>(host);
    add_tool<Stat>(host);
}

}  // namespace
}  // namespace kerf::fileops

KERF_PLUGIN(kerf::fileops::start, .capabilities = KERF_CAN_READ | KERF_CAN_WRITE)
