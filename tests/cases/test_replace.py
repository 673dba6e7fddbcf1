"""The replace tool."""
import os
import resource

import pytest

from client import KERF
from undoing import undo


@pytest.mark.parametrize("before, old, new, options, after", [
    ("a.b axb\n", "a.b", r"$1\n$&", {}, "$1\\n$& axb\n"),
    ("aaa", "aa", "a", {}, "aa"),
    ("id ids _id id_ (id) idé id\n", "id", "X", {"word": True}, "X ids _id id_ (X) idé X\n"),
    ("a.b a.bc axb\n", "a.b", "X", {"word": True}, "X a.bc axb\n"),
    (b"id\xe9 id\n", "id", "X", {"word": True}, b"id\xe9 X\n"),
    ("ab a abc\n", "a|ab", "X", {"word": True, "regex": True}, "X X abc\n"),
    ("f(a, b)\n", r"\((\w), (\w)\)", "($2, ${1}0, $$1)", {"regex": True}, "f(b, a0, $1)\n"),
    ("b\n", "(a)?b", "[$1]", {"regex": True}, "[]\n"),
    ("a \r\nb\t\nc ", r"\s+$", "", {"regex": True}, "a\r\nb\nc"),
    ("a\n\nb\n", "^", "# ", {"regex": True}, "# a\n# \n# b\n"),
    ("é\n", "x*", "-", {"regex": True}, "-é-\n"),
    ("a\r\nb\r\nc\r\n", "a\nb", "1\n2\n3", {}, "1\r\n2\r\n3\r\nc\r\n"),
    ("\ufeffa\r\nb\na", "^a", "X", {"regex": True}, "\ufeffX\r\nb\nX"),
    ("é a\n".encode("utf-16"), "a", "ü", {}, "é ü\n".encode("utf-16")),
    (b"caf\xe9\n", "é", "è", {"encoding": "latin1"}, b"caf\xe8\n"),
])
def test_what_is_replaced(scratch, kerf, before, old, new, options, after):
    original = scratch.write("f", before).read_bytes()
    kerf.ok("replace", old_text=old, new_text=new, **options)
    assert scratch.read("f") == (after.encode() if isinstance(after, str) else after)
    undo(kerf, "f")
    assert scratch.read("f") == original


@pytest.mark.parametrize("options, changed", [
    ({}, {"a.c", "sub/b.c", "sub/c.h"}),
    ({"path": "sub"}, {"sub/b.c", "sub/c.h"}),
    ({"path": "sub|sub/b.c"}, {"sub/b.c", "sub/c.h"}),
    ({"path": "ignored"}, {"ignored"}),
    ({"pattern": "*.c"}, {"a.c", "sub/b.c"}),
    ({"include_hidden": True}, {"a.c", "sub/b.c", "sub/c.h", ".hidden"}),
])
def test_which_files_are_changed(scratch, kerf, options, changed):
    scratch.run("git", "init", "-q", check=True)
    for name in ("a.c", "sub/b.c", "sub/c.h", ".hidden", "ignored", ".git/note"):
        scratch.write(name, "needle\n")
    scratch.write(".gitignore", "ignored\n")
    scratch.write("binary", "needle\0\n")
    before = scratch.files()
    kerf.ok("replace", old_text="needle", new_text="needle2", **options)
    assert scratch.files() == before | dict.fromkeys(changed, b"needle2\n")


def test_counts_and_expect(scratch, kerf):
    scratch.write("a", "x x\nx\n")
    scratch.write("b", "x\n")
    before = scratch.files()
    for wrong in (0, 3, 5):
        assert "4 occurrences in 2 files" in kerf.refused("replace", old_text="x", new_text="y", expect=wrong)
    assert "a\t3\nb\t1" in kerf.ok("replace", old_text="x", new_text="y", dry_run=True).body
    assert scratch.files() == before
    assert "4 occurrences in 2 files:\na\t3\nb\t1" in kerf.ok("replace", old_text="x", new_text="y", expect=4).body


@pytest.mark.parametrize("arguments, complaint", [
    ({"old_text": "absent"}, "0 occurrences"),
    ({"old_text": "absent", "expect": 0}, "0 occurrences"),
    ({"old_text": ""}, "empty"),
    ({"old_text": r"a\sb", "regex": True}, "0 occurrences"),
    ({"old_text": "a)(", "regex": True, "word": True}, "parenthes"),
    ({"old_text": "(a)", "new_text": "$2", "regex": True}, "$2"),
    ({"old_text": "a", "new_text": "é"}, "encoding"),
    ({"old_text": "a", "path": "nowhere"}, "nowhere"),
])
def test_refusals_change_nothing(scratch, kerf, arguments, complaint):
    scratch.write("f", "a\nb\n")
    scratch.write("latin", b"a \xe9\n")
    before = scratch.files()
    assert complaint in kerf.refused("replace", **{"new_text": "x"} | arguments)
    assert scratch.files() == before


def test_an_unreadable_file_stops_it(scratch):
    scratch.write("a", "x\n")
    scratch.write("secret", "x\n").chmod(0)
    no_privilege = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    result = scratch.run(*no_privilege, KERF, "call", "replace", '{"old_text": "x", "new_text": "y"}')
    assert result.returncode == 1 and "could be missed" in result.stdout
    assert scratch.read("a") == b"x\n"


def test_a_file_with_two_names_is_replaced_in_once(scratch, kerf):
    os.link(scratch.write("a", "x\n"), scratch.work / "b")
    kerf.ok("replace", old_text="x", new_text="xx", expect=1)
    assert scratch.files() == {"a": b"xx\n", "b": b"xx\n"}


def test_more_files_than_descriptors_within_the_reply_budget(scratch):
    for number in range(300):
        scratch.write(f"{number % 7}/file{number}", f"old {number}\n" + "filler " * 3000)
    before = scratch.files()
    kerf = scratch.serve("--max-reply", "2000", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99)))
    reply = kerf.ok("replace", old_text="old", new_text="new")
    assert "300 occurrences in 300 files" in reply.body and len(reply.text.encode()) <= 2000
    assert scratch.files() == {name: data.replace(b"old", b"new") for name, data in before.items()}
    undo(kerf, "0/file0")
    assert scratch.files() == before
