#include "files/journal.hpp"

#include <fmt/core.h>
#include <sys/random.h>

#include "kerf/cpp/descriptor.hpp"
#include "log.hpp"

namespace kerf::host {

Journal::Journal(const kerf_history_service* history) : history_(history), change_(0) {
    or_throw([&] { return getrandom(&change_, sizeof change_, 0); });
    change_ = (change_ >> 2U) + 1;
}

void Journal::record(std::span<const kerf_step> steps, uint64_t reverts, uint64_t bytes_to_come) {
    if (!exists()) return;
    checked(history_->record, history_->self, change_, reverts, steps.data(), static_cast<uint32_t>(steps.size()),
            bytes_to_come);
    open_ = true;
}

bool Journal::secure(uint32_t in_place) {
    uint32_t on_disk = 0;
    if (exists()) checked(history_->secure, history_->self, change_, in_place, &on_disk);
    return on_disk != 0;
}

void Journal::finish(uint32_t outcome) noexcept {
    if (!std::exchange(open_, false)) return;
    std::string message;
    const kerf_sink error = sink_into(message);
    if (history_->finish(history_->self, change_, outcome, &error) != KERF_OK) log(KERF_LOG_WARN, message);
}

std::string Journal::temporary_name(size_t index) const { return fmt::format(".kerf-{:x}-{}.tmp", change_, index); }

}  // namespace kerf::host
