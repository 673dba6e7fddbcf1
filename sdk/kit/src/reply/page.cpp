#include "kerf/kit/page.hpp"

#include <fmt/core.h>

#include "kerf/kit/utf8.hpp"

namespace kerf::kit {
namespace {

constexpr size_t kept_for_closing = 640;
constexpr size_t clip_mark_bytes = 80;
constexpr size_t reserved_bytes = 40000;

}  // namespace

Page::Page(const Call& call) : call_(call), limit_(call.budget() - std::min(call.budget() / 2, kept_for_closing)) {
    text_.reserve(std::min(call.budget(), reserved_bytes));
}

bool Page::add(std::string_view line) {
    if (line.size() >= room()) return false;
    text_.append(line).push_back('\n');
    return true;
}

bool Page::add(const Row& row, std::string_view prefix) {
    std::string label = to_string(row.id);
    label += '|';
    if (!prefix.empty()) label.insert(0, prefix);
    return add_labelled(label, row);
}

bool Page::add_labelled(std::string_view label, const Row& row) {
    std::string_view content = row.text;
    if (label.size() + content.size() + (row.clipped() ? clip_mark_bytes : 0) >= room()) {
        if (has_rows() || room() < label.size() + 2 * clip_mark_bytes) return false;
        content = utf8_prefix(content, room() - label.size() - clip_mark_bytes);
    }
    text_ += label;
    if (row.first > 0) text_ += "…";
    text_ += content;
    if (row.clipped() || content.size() < row.text.size()) {
        const uint64_t total = row.clipped() ? row.characters : code_points(row.text).size();
        const uint64_t end = row.first + code_points(content).size();
        text_ += fmt::format("{} [clipped: characters {}-{} of {}]", end < total ? "…" : "", row.first, end, total);
        clipped_ = true;
    }
    text_ += '\n';
    repaired_ = repaired_ || row.repaired;
    ++rows_;
    return true;
}

void Page::notice(std::string_view text, bool after_blank_line) {
    text_.append(after_blank_line ? "\n[" : "[").append(text).append("]\n");
}

void Page::go_back(Mark mark) {
    text_.resize(mark.size);
    rows_ = mark.rows;
}

std::string Page::finish() {
    if (repaired_) {
        call_.hint(
            "Bytes that could not be decoded are shown as \uFFFD and stay as they are on disk. Pass `encoding` "
            "(such as ISO-8859-1) if the file is not UTF-8.");
    }
    if (clipped_ && call_.lists_tool("view")) {
        call_.hint("To read a clipped line, `view` it alone (same `start` and `end`), from character `offset`.");
    }
    if (text_.ends_with('\n')) text_.pop_back();
    return std::move(text_);
}

}  // namespace kerf::kit
