#include "session/reply.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "kerf/kit/utf8.hpp"

namespace kerf::host {
namespace {

constexpr std::string_view hint_mark = "⚠️ ";
constexpr size_t max_hint_bytes = 500;
constexpr size_t notice_bytes = 120;

bool is_text(const Block& block) { return block.kind == Block::Kind::text; }

bool uses_budget(const Block& block) { return is_text(block) || block.kind == Block::Kind::text_resource; }

size_t hint_bytes(const std::vector<std::string>& hints) {
    size_t bytes = hints.empty() ? 0 : 1;
    for (const std::string& hint : hints) bytes += 1 + hint_mark.size() + hint.size();
    return bytes;
}

}  // namespace

void Reply::add_text(std::string_view text) { add({Block::Kind::text, kit::repair_utf8(text)}); }

void Reply::hint(std::string_view text) {
    std::string line = kit::abridged(text, max_hint_bytes);
    std::replace(line.begin(), line.end(), '\n', ' ');
    // Advice must not crowd out the answer.
    if (hint_bytes(hints_) + line.size() > budget_ / 2) return;
    if (std::find(hints_.begin(), hints_.end(), line) == hints_.end()) hints_.push_back(std::move(line));
}

bool Reply::hint_if_it_fits(std::string_view text) {
    const size_t count = hints_.size();
    hint(text);
    if (text_bytes() + hint_bytes(hints_) > budget_) hints_.resize(count);
    return hints_.size() > count;
}

void Reply::fail(std::string_view message) {
    blocks_.clear();
    add_text(message.empty() ? "The tool failed, and gave no reason." : message);
    failed_ = true;
}

size_t Reply::text_bytes() const {
    size_t bytes = 0;
    for (const Block& block : blocks_) bytes += uses_budget(block) ? block.content.size() + (bytes > 0 ? 1 : 0) : 0;
    return bytes;
}

size_t Reply::room() const { return budget_ - std::min(budget_, text_bytes() + hint_bytes(hints_)); }

void Reply::cut_to(size_t limit) {
    const size_t total = text_bytes();
    size_t room = limit - notice_bytes;
    auto block = blocks_.begin();
    for (; !uses_budget(*block) || block->content.size() < room; ++block)
        room -= uses_budget(*block) ? block->content.size() + 1 : 0;

    std::string_view kept = kit::utf8_prefix(block->content, room);
    if (const size_t newline = kept.rfind('\n'); newline != std::string_view::npos) kept = kept.substr(0, newline);
    const size_t left_out = total - (limit - notice_bytes - room) - kept.size();
    block->content = fmt::format("{}\n[cut at the limit of {} bytes for a reply; {} more are not shown. Ask for less.]",
                                 kept, budget_, left_out);
    blocks_.erase(std::remove_if(block + 1, blocks_.end(), uses_budget), blocks_.end());
    cut_ = true;
}

void Reply::close() {
    // A tool that fitted its text to the budget keeps it whole, since its end says how to go on.
    if (text_bytes() > budget_) cut_to(budget_ - hint_bytes(hints_));
    while (text_bytes() + hint_bytes(hints_) > budget_) hints_.pop_back();

    if (std::none_of(blocks_.begin(), blocks_.end(), is_text) && (blocks_.empty() || !hints_.empty())) add_text("");
    if (hints_.empty()) return;
    std::string& text = std::find_if(blocks_.rbegin(), blocks_.rend(), is_text)->content;
    if (!text.ends_with('\n')) text += '\n';
    for (const std::string& hint : hints_) text.append(1, '\n').append(hint_mark).append(hint);
}

}  // namespace kerf::host
