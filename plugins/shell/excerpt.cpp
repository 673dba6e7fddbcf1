#include "excerpt.hpp"

#include <fmt/core.h>

#include "kerf/kit/lines.hpp"
#include "kerf/kit/names.hpp"
#include "kerf/kit/utf8.hpp"

namespace kerf::shell {
namespace {

constexpr std::string_view stderr_label = "stderr:\n";
constexpr size_t notice_bytes = 160;

enum class From { first, last };

struct Rows {
    std::string text;
    uint64_t count = 0;
};

void end_line(std::string& text) {
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
}

/// As many of the rows from `first` up to `end` as fit, from one side. It stops at rows that were not kept.
Rows take(const Transcript& transcript, Stream stream, uint64_t first, uint64_t end, size_t room, From side) {
    std::vector<std::string> taken;
    Transcript::Stretch stretch{};
    std::optional<kit::Lines> lines;
    while (taken.size() < end - first) {
        const uint64_t row = side == From::first ? first + taken.size() : end - 1 - taken.size();
        if (row < stretch.first || row >= stretch.first + stretch.count) {
            stretch = transcript.around(stream, row);
            if (stretch.text.empty()) break;
            lines.emplace(stretch.text);
        }
        const std::string_view line = lines->with_end(row - stretch.first);
        std::string text = kit::repair_utf8(line.ends_with(soft_break) ? kit::without_line_end(line) : line);
        if (text.size() > room) break;
        room -= text.size();
        taken.push_back(std::move(text));
    }
    if (side == From::last) std::reverse(taken.begin(), taken.end());
    Rows rows{"", taken.size()};
    for (const std::string& text : taken) rows.text += text;
    return rows;
}

uint64_t offset_of(const Transcript& transcript, Stream stream) {
    return stream == standard_output ? 0 : transcript.rows(standard_output) + 1;
}

Excerpt fit_stream(const Transcript& transcript, Stream stream, uint64_t first, size_t room,
                   const HowToRead& how_to_read) {
    const uint64_t end = transcript.rows(stream);
    Rows head = take(transcript, stream, first, end, room, From::first);
    if (head.count == end - first) return {std::move(head.text)};

    // The end of a log says the most.
    room -= std::min(room, notice_bytes);
    head = take(transcript, stream, first, end, room / 3, From::first);
    const Rows tail = take(transcript, stream, first + head.count, end, room - head.text.size(), From::last);
    end_line(head.text);
    return {
        fmt::format("{}[{} left out. {}]\n{}", head.text, kit::counted(end - first - head.count - tail.count, "line"),
                    how_to_read(offset_of(transcript, stream) + first + head.count), tail.text),
        false};
}

}  // namespace

Excerpt head_and_tail(const Transcript& transcript, Shown shown, size_t room, const HowToRead& how_to_read) {
    const auto fit = [&](Stream stream, size_t share) {
        return fit_stream(transcript, stream, std::min(shown[stream], transcript.rows(stream)), share, how_to_read);
    };
    room -= std::min(room, stderr_label.size());
    // Each stream gets half, and what the other does not need.
    Excerpt errors = fit(standard_error, room / 2);
    Excerpt output = fit(standard_output, room - std::min(room, errors.text.size()));
    if (!errors.whole && output.whole) errors = fit(standard_error, room - output.text.size());
    if (!errors.text.empty()) output.text.append(stderr_label).append(errors.text);
    return {std::move(output.text), output.whole && errors.whole};
}

std::string page_from(const Transcript& transcript, uint64_t offset, size_t room) {
    const uint64_t label_row = transcript.rows(standard_output);
    const uint64_t error_rows = transcript.rows(standard_error);
    const uint64_t total = label_row + (error_rows > 0 ? 1 + error_rows : 0);
    if (offset >= total)
        return fmt::format("[nothing from that offset: the output has {}]", kit::counted(total, "line"));

    std::string text;
    room -= std::min(room, 2 * notice_bytes);
    while (offset < total && text.size() + stderr_label.size() < room) {
        if (offset == label_row) {
            text += stderr_label;
            ++offset;
        }
        const Stream stream = offset < label_row ? standard_output : standard_error;
        const uint64_t row = offset - offset_of(transcript, stream);
        const Rows rows = take(transcript, stream, row, transcript.rows(stream), room - text.size(), From::first);
        text += rows.text;
        offset += rows.count;
        if (rows.count > 0) continue;
        const Transcript::Stretch missing = transcript.around(stream, row);
        if (!missing.text.empty()) break;
        const uint64_t skipped = missing.first + missing.count - row;
        end_line(text);
        text += fmt::format("[{} not kept: past the limit of 64 MiB, or the disk is full]\n",
                            kit::counted(skipped, "line"));
        offset += skipped;
    }
    end_line(text);
    if (offset < total) text += fmt::format("[{} in all. Go on with offset: {}]", kit::counted(total, "line"), offset);
    return text;
}

}  // namespace kerf::shell
