"""Calls that overlap in one server."""
from ids import rows

# Quadratic in the length of a line, yet within PCRE2's limits at each starting place.
SLOW = {"path": "slow", "content": r"(?=[ab]*[cd])\w", "regex": True}


def test_each_call_gets_its_own_answer(scratch, kerf):
    for n in range(40):
        scratch.write(f"d{n % 8}/f{n}", f"needle {n}\n")
    views = [kerf.start("view", path=f"d{n % 8}/f{n}") for n in range(40)]
    searches = [kerf.start("view", path=".", content="needle") for _ in range(8)]
    listings = [kerf.start("view", path=".") for _ in range(8)]
    assert [kerf.finish(call).text for call in views] == [rows(f"needle {n}") for n in range(40)]
    assert all(kerf.finish(call).text.endswith("[40 matching lines in 40 files]") for call in searches)
    assert all(kerf.finish(call).text.count("\t1L\t") == 40 for call in listings)


def test_a_slow_call_holds_up_no_other_and_can_be_cancelled(scratch, kerf):
    scratch.write("slow", ("ab" * 1000 + "\n") * 5000)
    scratch.write("a", "a\n")
    slow = kerf.start("view", **SLOW)
    assert kerf.ok("view", path="a").text == rows("a")
    assert not kerf.answered(slow)
    kerf.notify("notifications/cancelled", requestId=slow)
    kerf.process.stdin.close()
    assert kerf.process.stdout.read() == b""
