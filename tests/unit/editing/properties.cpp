// RC_PARAMS sets the seed and the number of cases. `editing_test [long]` prints the published figures,
// over KERF_EDITS edits if that is set.
#include <fmt/core.h>
#include <rapidcheck.h>

#include "byte_properties.hpp"
#include "catch.hpp"
#include "simulation.hpp"

namespace kerf::testing {
namespace {

double percent(uint64_t part, uint64_t whole) { return 100.0 * static_cast<double>(part) / static_cast<double>(whole); }

void require_figures(const Scores& scores, bool second_writer) {
    const Score& score = scores.kerf;
    if (second_writer) {
        CHECK(percent(score.undisturbed_applied, score.undisturbed) >= 99);
        CHECK(scores.bare_hash.removed_unseen_change > 0);
    } else {
        CHECK(percent(score.refused, score.edits) < 3);
        CHECK(score.beyond_telling == 0);
    }
    // The run is only worth something if it holds traps, and the oracle sees them.
    CHECK(scores.bare_hash.wrong_line > 0);
}

void print_row(std::string_view name, bool second_writer, const Score& score) {
    fmt::print("| {} | {} | {} | {} | {} | {} | {:.2f}% | {:.2f}% |\n", name, second_writer ? "yes" : "no", score.edits,
               score.wrong_line, score.removed_unseen_change, score.beyond_telling, percent(score.refused, score.edits),
               percent(score.undisturbed_applied, score.undisturbed));
}

TEST_CASE("An agent's edits land on the lines that it was shown") {
    const bool second_writer = GENERATE(false, true);
    Workbench bench(Workbench::History::none);
    Scores scores;
    REQUIRE(rc::check([&] {
        const uint64_t seed = *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>()));
        const size_t edits = *rc::gen::inRange<size_t>(1, 100);
        const std::string harm = simulate(bench, {seed, edits, second_writer}, scores);
        if (!harm.empty()) RC_FAIL(harm);
    }));
    require_figures(scores, second_writer);
}

void play_a_million_edits(bool second_writer) {
    constexpr size_t a_session = 100;
    const char* asked = std::getenv("KERF_EDITS");
    const size_t total = asked != nullptr ? std::stoul(asked) : 1'000'000;
    Workbench bench(Workbench::History::none);
    Scores scores;
    for (uint64_t seed = 0; scores.kerf.edits < total; ++seed) {
        const size_t edits = std::min<size_t>(a_session, total - scores.kerf.edits);
        const std::string harm = simulate(bench, {seed, edits, second_writer}, scores);
        if (!harm.empty()) FAIL("seed " << seed << '\n' << harm);
    }
    fmt::print(
        "\n| Check | Second writer | Edits | On a wrong line | Removed an unseen change | Beyond telling | Refused "
        "| Undisturbed and applied |\n|---|---|---|---|---|---|---|---|\n");
    print_row("kerf", second_writer, scores.kerf);
    print_row("bare hash", second_writer, scores.bare_hash);
    require_figures(scores, second_writer);
}

TEST_CASE("A million edits with a second writer", "[.long]") { play_a_million_edits(true); }
TEST_CASE("A million edits alone", "[.long]") { play_a_million_edits(false); }

TEST_CASE("An edit of arbitrary bytes changes nothing else, and undo restores them") {
    const auto property = GENERATE(&edit_by_line_keeps_the_rest, &edit_by_text_keeps_the_rest);
    Workbench bench(Workbench::History::kept);
    REQUIRE(rc::check([&] { property(bench); }));
}

TEST_CASE("Hunks say what happened to the lines") {
    CHECK(rc::check(hunks_describe_splices));
    CHECK(rc::check(rebased_hunks_keep_their_lines));
}

}  // namespace
}  // namespace kerf::testing
