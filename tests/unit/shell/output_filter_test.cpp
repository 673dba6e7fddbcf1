#include "output_filter.hpp"

#include <rapidcheck.h>

#include "catch.hpp"

namespace {

using kerf::shell::OutputFilter;

std::string filtered(std::string_view bytes, size_t piece = SIZE_MAX, size_t row_bytes = 100) {
    OutputFilter filter(row_bytes);
    std::string rows;
    for (; !bytes.empty(); bytes.remove_prefix(std::min(piece, bytes.size())))
        filter.feed(bytes.substr(0, piece), rows);
    return rows + filter.unfinished();
}

}  // namespace

TEST_CASE("output keeps what a terminal would end up showing") {
    const auto [drawn, shown] = GENERATE(table<std::string, std::string>({
        {"plain\n\n\ttabbed", "plain\n\n\ttabbed\n"},
        {"\x1b[1;31mred\x1b[0m\x1b(B\n", "red\n"},
        {"100%\rok\r\n", "ok\n"},
        {"kept\r\r\n", "kept\n"},
        {"busy\r\x1b[K", ""},
        {"busy\x1b[2K\x1b[1Gdone\x1b[K\n", "done\n"},
        {"\x1b]0;title\atext\x1b]8;;url\x1b\\link\n", "textlink\n"},
        {"\x1b]never ended\nnext\n", "\nnext\n"},
        {"é\bx\a\n", "x\n"},
        {"a\na\na\nb\n", "a\na\na\nb\n"},
        {"a\na\na\na\na\na\na\nb\n", "a\n[that line 6 more times]\nb\n"},
    }));
    CHECK(filtered(drawn) == shown);
    CHECK(filtered(drawn, 1) == shown);
}

TEST_CASE("a long line breaks between characters") { CHECK(filtered("1234567é9\n", 3, 8) == "1234567\r\né9\n"); }

TEST_CASE("rows do not depend on how the output is split") {
    const auto part = rc::gen::element<std::string>("a\n", "a\n", "a\na\na\n", "b", "é", "\n", "\r", "\b", "\x1b", "[",
                                                    "2K", "m", "]", "\a", "0123456789");
    CHECK(rc::check([&] {
        std::string bytes;
        for (const std::string& text : *rc::gen::container<std::vector<std::string>>(part)) bytes += text;
        RC_ASSERT(filtered(bytes, *rc::gen::inRange<size_t>(1, 9), 8) == filtered(bytes, SIZE_MAX, 8));
    }));
}
