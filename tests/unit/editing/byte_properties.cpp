#include "byte_properties.hpp"

#include <fmt/format.h>
#include <rapidcheck.h>

#include <numeric>
#include <utility>

#include "kerf/kit/exact_match.hpp"
#include "kerf/kit/line_id.hpp"

namespace kerf::testing {
namespace {

using Strings = std::vector<std::string>;

size_t up_to(size_t most) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, most + 1)); }

std::string made_of(const Strings& pieces, size_t most) {
    std::string text;
    for (size_t count = up_to(most); count > 0; --count) text += pieces[up_to(pieces.size() - 1)];
    return text;
}

std::string any_text(size_t most) { return made_of({"\n", "\r\n", "\r", "a", "b", " ", "\t", "\\", "$&"}, most); }

/// Rich in line ends. No NUL, and no start like a BOM: those make a file binary, or UTF-16.
std::string any_bytes() {
    std::string bytes;
    for (size_t count = up_to(12); count > 0; --count) {
        bytes += up_to(2) == 0 ? std::string(1, static_cast<char>(1 + up_to(254)))
                               : made_of({"\n", "\n", "\r\n", "\r", "a", "é", "\xEF\xBB\xBF", "\xC3"}, 3);
    }
    RC_PRE(!bytes.starts_with("\xEF\xBB\xBF") && !bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF"));
    return bytes;
}

std::string any_mark() { return made_of({"\xEF\xBB\xBF"}, 1); }

/// Edits a file of `original` bytes, undoes that, and returns the bytes in between.
std::string edited(Workbench& bench, const std::string& original, std::string_view tool, const std::string& arguments) {
    bench.new_session();
    bench.write(original);
    const Answer answer = bench.call(tool, arguments);
    std::string result = bench.read();
    RC_LOG() << rc::toString(original) << '\n' << arguments << '\n' << answer.text << '\n' << rc::toString(result);
    RC_ASSERT(!answer.failed);
    if (result != original) RC_ASSERT(!bench.call("text_editor", R"({"command":"undo_edit","path":"f"})").failed);
    RC_ASSERT(bench.read() == original);
    return result;
}

struct ExpectedLine {
    std::string content;
    std::string end;  // empty where either will do
};

void require_lines(std::string_view text, const std::vector<ExpectedLine>& lines, bool terminated) {
    for (const ExpectedLine& line : lines) {
        RC_ASSERT(text.starts_with(line.content));
        text.remove_prefix(line.content.size());
        if (&line == &lines.back() && !terminated && !line.content.empty()) break;
        const bool crlf = text.starts_with("\r\n") || line.content.ends_with('\r');
        const std::string end = !line.end.empty() ? line.end : crlf ? "\r\n" : "\n";
        RC_ASSERT(text.starts_with(end));
        text.remove_prefix(end.size());
    }
    RC_ASSERT(text.empty());
}

std::vector<kit::LineKey> any_keys(const std::vector<kit::LineKey>& like) {
    std::vector<kit::LineKey> keys;
    for (const kit::LineKey key : like) {
        if (up_to(7) == 0) keys.push_back(100 + up_to(3));
        if (up_to(7) != 0) keys.push_back(key);
    }
    return keys;
}

template <class Sequence>
Sequence patched(const Sequence& before, const std::vector<kit::Hunk>& hunks, const Sequence& after) {
    Sequence result;
    size_t next = 0;
    for (const kit::Hunk& hunk : hunks) {
        RC_ASSERT(next <= hunk.old_first);
        while (next < hunk.old_first) result.push_back(before.at(next++));
        for (size_t offset = 0; offset < hunk.new_count; ++offset) result.push_back(after.at(hunk.new_first + offset));
        next += hunk.old_count;
    }
    RC_ASSERT(next <= before.size());
    while (next < before.size()) result.push_back(before[next++]);
    return result;
}

}  // namespace

void edit_by_line_keeps_the_rest(Workbench& bench) {
    const std::string mark = any_mark(), body = any_bytes();
    const kit::Lines lines(body);
    const auto id = [&](size_t index) { return kit::to_string(kit::id_at(index, lines[index])); };
    std::vector<ExpectedLine> expected;
    Strings operations;
    const auto add = [&](std::string_view kind, const std::string& start, const std::string& end,
                         const std::string& content) {
        operations.push_back(fmt::format(R"({{"operation":"{}","start":"{}","end":"{}","content":{}}})", kind, start,
                                         end, json_string(content)));
        for (const std::string_view line : kit::split_lines(content)) expected.push_back({std::string(line), ""});
    };
    if (up_to(3) == 0) add("insert", "0", "0", any_text(4) + '\n');
    for (size_t index = 0; index < lines.size(); ++index) {
        if (up_to(2) == 0) {
            const size_t first = std::exchange(index, std::min(index + up_to(2), lines.size() - 1));
            add("replace", id(first), id(index), any_text(4));
        } else {
            expected.push_back(
                {std::string(lines[index]), std::string(lines.with_end(index).substr(lines[index].size()))});
        }
        if (up_to(4) == 0) add("insert", id(index), id(index), any_text(4) + '\n');
    }
    RC_PRE(!operations.empty());

    const std::string result =
        edited(bench, mark + body, "batch_edit",
               fmt::format(R"({{"path":"f","literal":true,"operations":[{}]}})", fmt::join(operations, ",")));
    RC_ASSERT(result.starts_with(mark));
    require_lines(std::string_view(result).substr(mark.size()), expected, body.empty() || body.ends_with('\n'));
}

void edit_by_text_keeps_the_rest(Workbench& bench) {
    const std::string head = any_mark() + any_bytes(), tail = any_bytes();
    const std::string old_text = "<<<" + any_text(6) + ">>>";
    // A lone CR is a byte of its line. Beside a line end it would read as part of that, so it is kept from there.
    const std::string new_text = made_of({"\n", "\r\n", "\ra", "a", " ", "\\n", "$&", "<<<", ">>>"}, 6);
    RC_PRE(!head.ends_with('\r') && old_text.find("\r\r") == std::string::npos);

    const std::string result =
        edited(bench, head + old_text + tail, "text_editor",
               fmt::format(R"({{"command":"str_replace","path":"f","old_text":{},"new_text":{}}})",
                           json_string(kit::with_plain_line_ends(old_text)), json_string(new_text)));
    RC_ASSERT(result.starts_with(head) && result.ends_with(tail) && result.size() >= head.size() + tail.size());
    const std::string middle = result.substr(head.size(), result.size() - head.size() - tail.size());
    RC_ASSERT(kit::with_plain_line_ends(middle) == kit::with_plain_line_ends(new_text));
}

void hunks_describe_splices() {
    const std::string text = any_text(16);
    std::vector<kit::Splice> splices;
    for (size_t begin = up_to(6); begin <= text.size() && splices.size() < 6; begin = splices.back().end + up_to(6))
        splices.push_back({begin, std::min(text.size(), begin + up_to(4)), any_text(3)});
    const kit::Revision revision = kit::revise_text(kit::Lines(text), splices);
    const auto after = kit::split_lines(revision.text);
    RC_LOG() << rc::toString(text) << " became " << rc::toString(revision.text);
    RC_ASSERT((patched(kit::split_lines(text), revision.hunks, after) == after));
}

void rebased_hunks_keep_their_lines() {
    std::vector<kit::LineKey> base(up_to(12));
    std::iota(base.begin(), base.end(), 0);
    const auto ours = any_keys(base), theirs = any_keys(base);
    auto our_hunks = kit::diff(base, ours), their_hunks = kit::diff(base, theirs);
    RC_ASSERT(patched(base, our_hunks, ours) == ours);

    const bool ours_collide = kit::rebase(our_hunks, their_hunks) != nullptr;
    const bool theirs_collide = kit::rebase(their_hunks, kit::diff(base, ours)) != nullptr;
    RC_ASSERT(ours_collide == theirs_collide);
    if (!ours_collide) RC_ASSERT(patched(theirs, our_hunks, ours) == patched(ours, their_hunks, theirs));
}

}  // namespace kerf::testing
