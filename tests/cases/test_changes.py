"""One call that changes several files: batch_edit with paths, and extract_lines with move."""
import os
import resource
import signal

import pytest

from ids import line_id
from undoing import refused_undo, undo


def replacing(path, number, old, new):
    return {"operation": "replace", "path": path, "start": line_id(number, old), "content": new}


@pytest.fixture
def three(scratch):
    for name in "abc":
        scratch.write(name, f"{name}1\n{name}2\n")
    return [replacing(name, 1, name + "1", name.upper()) for name in "abc"]


def test_an_operations_path_overrides_the_calls(scratch, kerf, three):
    del three[0]["path"]
    reply = kerf.ok("batch_edit", path="a", operations=three)
    assert scratch.files() == {"a": b"A\na2\n", "b": b"B\nb2\n", "c": b"C\nc2\n"}
    for name in "abc":
        assert f"{name}:\n-{line_id(1, name + '1')} (1 line)\n+{line_id(1, name.upper())}|" in reply.body


@pytest.mark.parametrize("through", "abc")
def test_undo_through_any_file_reverts_all(scratch, kerf, three, through):
    before = scratch.files()
    kerf.ok("batch_edit", operations=three)
    undo(kerf, through)
    assert scratch.files() == before
    assert all("no change to undo" in refused_undo(kerf, name) for name in "abc")


def test_faults_in_all_files_are_reported_and_none_is_written(scratch, kerf, three):
    before = scratch.files()
    message = kerf.refused("batch_edit", operations=[three[0], replacing("b", 1, "stale", "x"),
                                                     replacing("gone", 1, "", "x")])
    assert "operations[1]" in message and "operations[2]" in message and "operations[0]" not in message
    assert scratch.files() == before


def test_a_read_only_file_stops_the_whole_change(scratch, kerf, three):
    before = scratch.files()
    (scratch.work / "c").chmod(0o444)
    assert "read-only" in kerf.refused("batch_edit", operations=three)
    assert scratch.files() == before


@pytest.mark.local("the limit on kerf does not bind the server")
def test_a_write_that_finds_no_room_leaves_all_old(scratch, three):
    def small_files_only():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    before = scratch.files()
    three[2]["content"] = "x" * 10000
    kerf = scratch.serve("--state-dir", "none", preexec_fn=small_files_only)
    assert "Nothing was changed" in kerf.refused("batch_edit", operations=three)
    assert scratch.files() == before


def test_a_dry_run_writes_nothing_and_leaves_nothing_to_undo(scratch, kerf, three):
    before = scratch.files()
    assert "|C" in kerf.ok("batch_edit", operations=three, dry_run=True).body
    assert scratch.files() == before
    assert "no change to undo" in refused_undo(kerf, "a")


@pytest.mark.parametrize("link", [pytest.param(os.link, marks=pytest.mark.local("SFTP shows no inode")), os.symlink])
def test_two_names_of_a_file_are_one_file(scratch, kerf, link):
    link(scratch.write("a", "one\ntwo\n"), scratch.work / "b")
    kerf.ok("batch_edit", operations=[replacing("a", 1, "one", "1"), replacing("b", 2, "two", "2")])
    assert scratch.read("a") == scratch.read("b") == b"1\n2\n"
    undo(kerf, "a")
    assert scratch.read("a") == scratch.read("b") == b"one\ntwo\n"


def test_moved_lines_are_one_change(scratch, kerf, three):
    before = scratch.files()
    kerf.ok("extract_lines", from_path="a", from_start=2, append_path="b", append_line=1, move=True)
    assert scratch.files() == before | {"a": b"a1\n", "b": b"b1\na2\nb2\n"}
    undo(kerf, "b")
    assert scratch.files() == before


def test_undo_of_a_move_removes_the_new_file_and_its_folders(scratch, kerf):
    scratch.write("a", "one\r\ntwo\r\n")
    kerf.ok("extract_lines", from_path="a", from_start=1, append_path="x/y/new", append_line=-1, move=True)
    assert scratch.files() == {"a": b"two\r\n", "x/y/new": b"one\r\n"}
    undo(kerf, "a")
    assert os.listdir(scratch.work) == ["a"] and scratch.read("a") == b"one\r\ntwo\r\n"


def test_lines_that_cannot_leave_their_source_do_not_arrive(scratch, kerf):
    scratch.write("a", "one\n").chmod(0o444)
    kerf.refused("extract_lines", from_path="a", from_start=1, append_path="x/new", append_line=0, move=True)
    assert os.listdir(scratch.work) == ["a"]


def test_without_a_history_changes_work_and_undo_says_why_not(scratch, three):
    kerf = scratch.serve("--disable", "history")
    kerf.ok("batch_edit", operations=three)
    assert "history plugin" in refused_undo(kerf, "a")
    assert scratch.read("c") == b"C\nc2\n" and os.listdir(scratch.home) == []
