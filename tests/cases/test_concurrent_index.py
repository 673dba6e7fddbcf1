"""Searches while the index is being built, and while its tree changes."""
import random

from indexing import Twins, plant


def test_concurrent_searches_and_writes(scratch):
    plant(scratch, random.Random(1))
    twins = Twins(scratch)
    for number in range(40):
        scratch.write(f"d{number % 8}/new{number % 5}/f{number}", "unheard_of\n")
        calls = [twins.indexed.start("view", content="unheard_of", output="count") for _ in range(3)]
        scratch.write(".gitignore", f"nothing{number}\n")
        for call in calls:
            assert f"[{number + 1} matching lines" in twins.indexed.finish(call).text
