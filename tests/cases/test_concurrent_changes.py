"""Several kerfs that share files and a state folder."""
import os
import random
from concurrent.futures import ThreadPoolExecutor

from undoing import undo

PROCESSES = 4
NAMES = [f"f{number}" for number in range(6)]


def in_parallel(scratch, work):
    clients = [scratch.serve() for _ in range(PROCESSES)]
    with ThreadPoolExecutor(PROCESSES) as pool:
        return list(pool.map(work, range(PROCESSES), clients))


def test_overlapping_changes_lose_nothing_and_can_all_be_undone(scratch):
    for name in NAMES:
        scratch.write(name, "END\n")
    os.link(scratch.work / NAMES[0], scratch.top / "twin")
    start = scratch.files()

    def change(seed, kerf):
        choose, calls = random.Random(seed), {}
        for number in range(30):
            mark, names = f"{seed}-{number}", choose.sample(NAMES, choose.randint(1, 4))
            if choose.random() < 0.5:
                call = kerf.start("replace", path="|".join(names), old_text="END", new_text=mark + "\nEND")
            else:
                call = kerf.start("batch_edit", operations=[
                    {"operation": "insert", "path": name, "start": 0, "content": mark} for name in names])
            calls[call] = mark, names
            if number % 3 == 2:
                for reply in map(kerf.finish, list(calls)[-3:]):
                    assert not reply.failed, reply.text
        return list(calls.values())

    made = sum(in_parallel(scratch, change), [])
    assert sorted(os.listdir(scratch.work)) == NAMES
    for name in NAMES:
        expected = ["END"] + [mark for mark, names in made if name in names]
        assert sorted(scratch.read(name).decode().split()) == sorted(expected)

    kerf = scratch.serve()
    for _ in made:
        undo(kerf, next(name for name in NAMES if scratch.read(name) != start[name]))
    assert scratch.files() == start


def test_each_undo_takes_a_change_of_its_own(scratch, kerf):
    for name in NAMES:
        scratch.write(name, "<0>\n")
    for version in range(5 * PROCESSES + 1):
        kerf.ok("replace", old_text=f"<{version}>", new_text=f"<{version + 1}>")
    in_parallel(scratch, lambda number, client: [undo(client, NAMES[number]) for _ in range(5)])
    assert scratch.files() == dict.fromkeys(NAMES, b"<1>\n")
