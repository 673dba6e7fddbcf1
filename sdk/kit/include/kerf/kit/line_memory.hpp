#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kerf/abi/lines.h"
#include "kerf/cpp/call.hpp"

namespace kerf::kit {

using LineSpan = kerf_line_span;

struct Verdict {
    bool granted;
    LineSpan lines;
    std::string message;
    std::vector<LineSpan> targets;
};

struct Delta {
    std::vector<kerf_hunk> hunks;
    std::string old_hashes;
};

/// The lines service, for one call. See kerf_lines_service. A plugin that uses it requires KERF_LINES_SERVICE.
class LineMemory {
public:
    explicit LineMemory(const Call& call);

    void shown(const kerf_text& text, uint32_t manner, std::vector<kerf_line_id> ids) const;
    std::vector<Verdict> check(const kerf_text& text, std::span<const kerf_claim> claims) const;
    void will_edit(const kerf_text& before, const kerf_text& after, std::span<const kerf_hunk> hunks,
                   uint32_t flags) const;
    void did_edit(bool committed) const noexcept;
    std::optional<Delta> delta(const kerf_text& text) const;

private:
    const kerf_lines_service& service_;
    kerf_call* call_;
};

/// Borrows both arguments.
kerf_text describe_text(std::string_view file, std::string_view content);

}  // namespace kerf::kit
