// What a tool makes of its arguments: declared fields, line ids and search patterns.
#include "catch.hpp"
#include "kerf/cpp/boundary.hpp"
#include "kerf/kit/pattern.hpp"
#include "kerf/kit/schema.hpp"

using namespace kerf;
using namespace kerf::kit;

namespace {

struct Step {
    Position at;

    static void describe(Schema<Step>& schema) { schema.required("at", &Step::at, ""); }
};

struct Args {
    enum class Mode { fast, slow };

    std::string path;
    uint64_t limit = 7;
    bool dry_run = false;
    Mode mode = Mode::fast;
    std::vector<Step> steps;

    static void describe(Schema<Args>& schema) {
        schema.required("path", &Args::path, "The file")
            .optional("limit", &Args::limit, "")
            .optional("dry_run", &Args::dry_run, "")
            .choice("mode", &Args::mode, {"fast", "slow"}, "")
            .optional("steps", &Args::steps, "");
    }
};

Args parsed(std::string_view json) {
    Args args;
    Schema<Args>::of(Args::describe).parse(&args, json, true);
    return args;
}

std::string lines_matching(std::string_view regex, std::string_view text) {
    const Pattern pattern(regex, {.regex = true});
    std::string found;
    Matcher(pattern).each_line(text, [&](std::string_view line, size_t) { found.append(line).push_back(';'); });
    return found;
}

}  // namespace

TEST_CASE("a declaration gives the schema") {
    CHECK(Schema<Args>::of(Args::describe).json_schema() ==
          R"({"type":"object","properties":{"path":{"type":"string","description":"The file"},)"
          R"("limit":{"type":"integer"},"dry_run":{"type":"boolean"},"mode":{"type":"string","enum":["fast","slow"]},)"
          R"("steps":{"type":"array","items":{"type":"object","properties":{"at":{"type":"string"}},)"
          R"("required":["at"]}}},"required":["path"]})");
}

TEST_CASE("values may come as strings, and null is nothing") {
    const Args args = parsed(R"({"path":"1","limit":"3","dry_run":"true","mode":"slow","steps":"[{\"at\":4}]"})");
    CHECK(args.path == "1");
    CHECK(args.limit == 3);
    CHECK(args.dry_run);
    CHECK(args.mode == Args::Mode::slow);
    CHECK(args.steps.at(0).at.number == 4);
    CHECK(parsed(R"({"path":"a","limit":null,"other":null})").limit == 7);
    CHECK(parsed(R"({"path":"a","limit":2.0})").limit == 2);
}

TEST_CASE("a bad argument is named, with what to send") {
    CHECK_THROWS_WITH(parsed("{}"), "Missing argument `path`: The file");
    CHECK_THROWS_WITH(parsed(R"({"path":1})"), "`path` must be a string, not 1.");
    CHECK_THROWS_WITH(parsed(R"({"path":"a","limit":-1})"), "`limit` must be 0 or more, not -1.");
    CHECK_THROWS_WITH(parsed(R"({"path":"a","mode":"x"})"), R"(`mode` must be one of fast, slow, not "x".)");
    CHECK_THROWS_WITH(parsed(R"({"path":"a","steps":[{"at":1},{}]})"), "Missing argument `steps[1].at`.");
    CHECK_THROWS_WITH(parsed(R"({"path":"a","dryRun":true})"),
                      "Unknown argument `dryRun`; nothing was done. The nearest real one is `dry_run`.");
}

TEST_CASE("a line's hash is folded FNV-1a") {
    CHECK(line_hash("") == 0xc5);
    CHECK(line_hash("}") == 0x14);
    CHECK(to_string(id_at(0, "héllo ✓")) == "1:bb");
}

TEST_CASE("a position is a number, an id or a pasted line") {
    CHECK(to_string(Position::parse("-1").value()) == "-1");
    CHECK(to_string(Position::parse(" 12:0B ").value()) == "12:0b");
    CHECK(to_string(Position::parse("12:4b|case x: y").value()) == "12:4b");
    for (const char* bad : {"", "x", "12:", "12:4", "12:4bc", "12:zz", "0:c5", "-1:c5", "99999999999999999999"}) {
        CAPTURE(bad);
        CHECK(!Position::parse(bad));
    }
}

TEST_CASE("a regex sees one line at a time") {
    CHECK(lines_matching("b$", "ab\r\nba\nb") == "ab;b;");
    CHECK(lines_matching("a\\s+b", "a\nb\na b\n") == "a b;");
    CHECK(lines_matching("a[^x]", "a\r\nay\n") == "ay;");
    CHECK(lines_matching("a.", "a\r\nay\n") == "ay;");
    CHECK(lines_matching("^", "a\n\n") == "a;;");
    CHECK(lines_matching("(?i)école", "ÉCOLE\necole\n") == "ÉCOLE;");
    CHECK(lines_matching("(?i)kelvin", "\u212Aelvin\n") == "\u212Aelvin;");
}

TEST_CASE("a pattern needs only the literals that every match holds") {
    const auto needs = [](const char* regex) { return Pattern(regex, {.regex = true}).needs().all_of; };
    CHECK(needs("\\w+_lock\\(") == std::vector<AnyOf>{{"_lock("}});
    CHECK(needs("colou?r") == std::vector<AnyOf>{{"colo"}, {"r"}});
    CHECK(needs("cat|dog") == std::vector<AnyOf>{{"cat", "dog"}});
    for (const char* regex : {"cat|\\d", "(cat)*", "(?!cat)", "(?x)c a t", "\\Qa|b\\E"}) CHECK(needs(regex).empty());
}
