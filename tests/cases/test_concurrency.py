"""Parallel calls, in one process and in several."""
import os

import pytest

from edits import at, batch, create, insert, numbered, replace, swap, text_of
from ids import line_id, rows

LINES = numbered(60)


def finish_all(started):
    return [kerf.finish(request) for kerf, request in started]


@pytest.mark.parametrize("processes, options", [(1, []), (3, []), (3, ["--state-dir", "none"])])
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_concurrent_edits_all_land_under_any_name(scratch, processes, options, link):
    link(scratch.write("f", text_of(LINES)), scratch.work / "g")
    servers = [scratch.serve(*options) for _ in range(processes)]
    started = []
    for index, line in enumerate(LINES):
        kerf = servers[index % processes]
        started.append((kerf, kerf.start("text_editor", **swap(f"{line}\n", f"{line}!\n\n", path="fg"[index % 2]))))
    assert [reply.text for reply in finish_all(started) if reply.failed] == []
    assert scratch.read("f").decode() == scratch.read("g").decode() == text_of(f"{line}!\n" for line in LINES)
    assert sorted(os.listdir(scratch.work)) == ["f", "g"]


def test_concurrent_edits_by_the_ids_of_one_view_all_land_among_views(scratch, kerf):
    scratch.write("f", text_of(LINES))
    kerf.ok("view", path="f")
    started = []
    for number in range(1, 61, 3):
        started.append((kerf, kerf.start("batch_edit", **batch(insert(at(number), f"after {number}")))))
        started.append((kerf, kerf.start("view", path="f", start=1, end=1)))
        started.append((kerf, kerf.start("view", path=".", content="line 1", limit=1)))
    assert [reply.text for reply in finish_all(started) if reply.failed] == []
    expected = [f"{line}\nafter {index + 1}" if index % 3 == 0 else line for index, line in enumerate(LINES)]
    assert scratch.read("f").decode() == text_of(expected)


def test_concurrent_edits_of_one_line_have_one_winner(scratch):
    scratch.write("f", text_of(LINES))
    servers = [scratch.serve() for _ in range(2)]
    for kerf in servers:
        kerf.ok("view", path="f")
    texts = [text for text in (f"writer {number}" for number in range(12)) if line_id(9, text) != at(9)]
    replies = finish_all([(kerf, kerf.start("batch_edit", **batch(replace(at(9), text))))
                          for kerf, text in zip(servers * 6, texts)])
    [winner] = [text for text, reply in zip(texts, replies) if not reply.failed]
    assert scratch.read("f").decode() == text_of(LINES[:8] + [winner] + LINES[9:])


def test_concurrent_creates_have_one_winner(scratch):
    servers = [scratch.serve() for _ in range(3)] * 4
    replies = finish_all([(kerf, kerf.start("text_editor", **create(str(index), path="new/f")))
                          for index, kerf in enumerate(servers)])
    [winner] = [index for index, reply in enumerate(replies) if not reply.failed]
    assert scratch.files() == {"new/f": str(winner).encode()}


def test_concurrent_moves_in_both_directions_neither_deadlock_nor_lose_a_line(scratch):
    scratch.write("f", text_of(LINES[:30]))
    scratch.write("g", text_of(LINES[30:]))
    servers = [scratch.serve() for _ in range(2)]
    replies = finish_all([
        (kerf, kerf.start("extract_lines", from_path=source, from_start=1, append_path=target, append_line=-1,
                          move=True))
        for _ in range(10) for kerf in servers for source, target in ("fg", "gf")])
    assert not any(reply.failed for reply in replies)
    assert scratch.files() == {"f": text_of(LINES[20:50]).encode(), "g": text_of(LINES[50:] + LINES[:20]).encode()}


def test_a_concurrent_view_sees_a_whole_version(scratch, kerf):
    versions = [[f"{letter} {line}" for line in LINES] for letter in "ab"]
    scratch.write("f", text_of(versions[0]))
    views, writes = [], []
    for turn in range(20):
        writes.append((kerf, kerf.start("text_editor", **create(text_of(versions[turn % 2]), overwrite=True))))
        views.append((kerf, kerf.start("view", path="f", full=True)))
    assert {reply.text for reply in finish_all(views)} <= {rows(*version) for version in versions}
    assert not any(reply.failed for reply in finish_all(writes))
