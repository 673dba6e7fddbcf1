// Fails each I/O step of a change in turn, and kills the process at each.
#include <set>

#include "catch.hpp"
#include "scenarios.hpp"

namespace kerf::host::faults {
namespace {

using Choice = std::function<bool(Moment)>;

/// To be killed before a read is the same as before the next write, so only the others count.
Choice nth_write(int number) {
    return [number](Moment moment) mutable { return !moment.only_reads() && number-- == 0; };
}

Choice at(std::string_view action, std::string_view name) {
    return [=](Moment moment) { return moment.action == action && moment.path.ends_with(name); };
}

Watcher failing(Choice is_due) {
    return [is_due = std::move(is_due)](Moment moment) {
        if (is_due(moment)) throw Error("No space left on device");
    };
}

Tree prepare(const Scratch& scratch, const Scenario& scenario) {
    if (scenario.preparation) REQUIRE_FALSE(scratch.run(scenario.preparation));
    return scratch.tree();
}

Tree files_in(Tree tree) {
    std::erase_if(tree, [](const auto& entry) { return entry.first.ends_with('/'); });
    return tree;
}

/// Removing the folders that a change emptied comes after it, and may be missed.
bool is_done(const Scratch& scratch, const Scenario& scenario) {
    return files_in(scratch.tree()) == files_in(scenario.after);
}

Tree without_temporaries(Tree tree) {
    std::erase_if(tree, [](const auto& entry) { return entry.first.ends_with(".tmp"); });
    return files_in(tree);
}

TEST_CASE("one failed step leaves all old or all new, as the reply says") {
    const Scenario scenario = GENERATE(from_range(scenarios()));
    int refusals = 0;
    for (int step = 0, seen = 0; step <= seen; ++step) {
        CAPTURE(scenario.name, step);
        const Scratch scratch(scenario.start);
        const Tree before = prepare(scratch, scenario);
        seen = 0;
        const Failure failure = scratch.run(scenario.action, failing([&](Moment) { return seen++ == step; }));
        if (!failure) {
            REQUIRE(is_done(scratch, scenario));
            continue;
        }
        ++refusals;
        CAPTURE(*failure);
        REQUIRE(scratch.tree() == before);
        REQUIRE(failure->find("No space left on device") != std::string::npos);
        REQUIRE(failure->find("new bytes") == std::string::npos);
    }
    CHECK(refusals > 5);
}

TEST_CASE("when the disk fails for good, the reply admits what is left and the next kerf mends it") {
    const Scenario scenario = GENERATE(from_range(scenarios()));
    int admissions = 0;
    bool failed = true;
    for (int step = 0; failed; ++step) {
        CAPTURE(scenario.name, step);
        const Scratch scratch(scenario.start);
        const Tree before = prepare(scratch, scenario);
        failed = false;
        Choice is_due = nth_write(step);
        const Failure failure =
            scratch.run(scenario.action, failing([&](Moment moment) { return failed = failed || is_due(moment); }));
        const bool admits = failure && failure->find("may hold new bytes") != std::string::npos;
        admissions += admits ? 1 : 0;
        if (failure && !admits) REQUIRE(without_temporaries(scratch.tree()) == files_in(before));

        scratch.run(recovering);
        if (!failure || (admits && scratch.tree() != before)) {
            REQUIRE(is_done(scratch, scenario));
        } else {
            REQUIRE(scratch.tree() == before);
        }
    }
    CHECK(admissions > 0);
}

TEST_CASE("after a kill at any step, recovery leaves all old or all new") {
    const Scenario scenario = GENERATE(from_range(scenarios()));
    std::set<bool> outcomes;
    for (int step = 0;; ++step) {
        CAPTURE(scenario.name, step);
        const Scratch scratch(scenario.start);
        const Tree before = prepare(scratch, scenario);
        if (!scratch.kill_during(scenario.action, nth_write(step))) break;
        bool was_done = is_done(scratch, scenario);
        scratch.run(recovering);
        was_done = was_done || (scenario.rolls_forward && scratch.tree() != before);
        REQUIRE((was_done ? is_done(scratch, scenario) : scratch.tree() == before));
        outcomes.insert(was_done);
    }
    CHECK(outcomes.size() == 2);
}

TEST_CASE("a kill during recovery is recovered from") {
    const Scenario scenario = three_files();
    const Choice first_kill = GENERATE(at("half written", "linked"), at("rename", "made"));
    int step = 0;
    for (;; ++step) {
        CAPTURE(step);
        const Scratch scratch(scenario.start);
        REQUIRE(scratch.kill_during(scenario.action, first_kill));
        if (!scratch.kill_during(recovering, nth_write(step))) break;
        scratch.run(recovering);
        REQUIRE(scratch.tree() == scenario.start);
    }
    CHECK(step > 10);
}

TEST_CASE("a change that recovery kept can be undone, and one that it rolled back cannot") {
    const Scenario scenario = three_files();
    const Scratch scratch(scenario.start);
    REQUIRE(scratch.kill_during(scenario.action, at("rename", "made")));
    CHECK(scratch.run(undoing("plain")).value_or("").starts_with("There is no change to undo"));
    REQUIRE(scratch.kill_during(scenario.action, at("renamed", "made")));
    CHECK_FALSE(scratch.run(undoing("plain")));
    CHECK(scratch.tree() == scenario.start);
}

TEST_CASE("recovery leaves the change of a live kerf alone") {
    const Scenario scenario = three_files();
    const Scratch scratch(scenario.start);
    const pid_t child = scratch.start(scenario.action, SIGSTOP, at("half written", "linked"));
    REQUIRE(WIFSTOPPED(Scratch::wait_for(child)));
    const Tree halfway = scratch.tree();
    scratch.run(recovering);
    CHECK(scratch.tree() == halfway);
    kill(child, SIGCONT);
    CHECK(Scratch::wait_for(child) == 0);
    CHECK(scratch.tree() == scenario.after);
}

TEST_CASE("recovery leaves a file that was changed again") {
    const Scenario scenario = three_files();
    const std::string name = GENERATE("plain", "linked");
    const Scratch scratch(scenario.start);
    REQUIRE(scratch.kill_during(scenario.action, at("half written", "linked")));
    Tree expected = scenario.start;
    scratch.write(name, expected[name] = "somebody's work\n");
    scratch.run(recovering);
    CHECK(scratch.tree() == expected);
}

TEST_CASE("recovery keeps an acknowledged edit that wrote the same bytes as the dead change") {
    const Scenario scenario = three_files();
    const Scratch scratch(scenario.start);
    const Choice before_reading = [first = true](Moment) mutable { return std::exchange(first, false); };
    // It is past its own recovery when the other dies.
    const pid_t survivor = scratch.start(writing({{"plain", "new plain\n"}}), SIGSTOP, before_reading);
    REQUIRE(WIFSTOPPED(Scratch::wait_for(survivor)));
    CHECK(scratch.kill_during(scenario.action, at("rename", "plain")));
    kill(survivor, SIGCONT);
    REQUIRE(Scratch::wait_for(survivor) == 0);
    scratch.run(recovering);
    CHECK(scratch.tree() == Tree{{"plain", "new plain\n"}, {"linked", "old linked\n"}});
}

TEST_CASE("a torn file that a rollback could not mend is still known to recovery") {
    const Tree start{{"linked1", "old one\n"}, {"linked2", "old two\n"}};
    const Scratch scratch(start);
    int opened = 0;
    const Choice tears = at("half written", "linked2"), opens = at("overwrite", "linked2");
    const Failure failure =
        scratch.run(writing({{"linked1", "NEW ONE\n"}, {"linked2", "NEW TWO\n"}}),
                    failing([&](Moment moment) { return tears(moment) || (opens(moment) && ++opened > 1); }));
    CHECK(failure.value_or("").find("may hold new bytes: linked2") != std::string::npos);
    scratch.run(recovering);
    CHECK(scratch.tree() == start);
}

TEST_CASE("another program's write during a change is kept") {
    const Scenario scenario = three_files();
    const Scratch scratch(scenario.start);
    Tree expected = scenario.start;
    const Failure failure = scratch.run(scenario.action, [&](Moment moment) {
        if (at("renamed", "plain")(moment)) scratch.write("linked", expected["linked"] = "saved by an editor\n");
    });
    CHECK(failure.value_or("").find("another program changed it") != std::string::npos);
    CHECK(scratch.tree() == expected);
}

TEST_CASE("files are synced before they are switched, and their folders after, in a rollback too") {
    const bool rolls_back = GENERATE(false, true);
    const Scratch scratch({{"a", "old"}, {"b", "old"}});
    std::string trace;
    scratch.run(writing({{"a", "new"}, {"b", "new"}}), [&](Moment moment) {
        if (rolls_back && at("rename", "b")(moment)) throw Error("Input/output error");
        if (moment.action == "renamed") trace += "rename ";
        if (moment.action == "synced") trace += moment.path.ends_with(".tmp") ? "file " : "folder ";
    });
    CHECK(trace == (rolls_back ? "file file rename file rename folder " : "file file rename rename folder "));
}

}  // namespace
}  // namespace kerf::host::faults
