#include <fmt/core.h>

#include <array>
#include <ctime>

#include "tools.hpp"

namespace kerf::fileops {
namespace {

std::string iso_8601(int64_t nanoseconds) {
    const std::time_t seconds = nanoseconds / 1'000'000'000;
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&seconds, &parts))};
}

}  // namespace

void Stat::call(Call& call, const Args& args) const {
    const Path path = existing_entry(call, args.path);
    const kerf_stat stat = path.stat();
    std::string type = stat.kind == KERF_FOLDER ? "directory" : "file";
    if (stat.kind == KERF_SYMLINK) type = "symlink\ntarget: " + kit::quote_name(path.link_target());
    call.reply(fmt::format("path: {}\ntype: {}\nsize: {}\npermissions: {:03o}\ncreated: {}\nmodified: {}\naccessed: {}",
                           name_of(path), type, stat.bytes, stat.mode,
                           stat.created != 0 ? iso_8601(stat.created) : "unknown", iso_8601(stat.modified),
                           iso_8601(stat.accessed)));
}

}  // namespace kerf::fileops
