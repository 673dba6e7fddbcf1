"""view of folders: rows, depth, paging and `pattern`."""
import os
import re

import pytest


def listed(kerf, path=".", **arguments):
    return [row.split("\t")[0] for row in kerf.ok("view", path=path, **arguments).body.split("\n") if row[0] != "["]


@pytest.mark.local("a remote listing has depth 1, and sizes for line counts")
def test_rows(scratch, kerf):
    for name, content in {"src/a.c": "1\n2\n3", "src.c": "", "a.bin": "\0", "src/deep/b.c": "123\n"}.items():
        scratch.write(name, content)
    (scratch.work / "empty").mkdir()
    (scratch.work / "link").symlink_to("src")
    os.mkfifo(scratch.work / "fifo")
    top = ["a.bin\t(binary)", "empty/", "link -> src", "src.c\t0L\t~0t"]
    assert kerf.ok("view", path=".").text.split("\n") == top + ["src/a.c\t3L\t~2t", "src/deep/b.c\t1L\t~1t"]
    assert kerf.ok("view", path=".", max_depth=1).text.split("\n") == top + ["src/"]
    assert listed(kerf, "src", max_depth=1) == ["src/a.c", "src/deep/"]


@pytest.mark.local("a remote listing has depth 1, and sizes for line counts")
def test_a_bare_listing_shows_the_deepest_level_that_fits(scratch):
    for n in range(200):
        scratch.write(f"top/d{n % 4}/file{n}", "")
    *shown, notice = scratch.serve("--max-reply", "2000").ok("view", path=".").text.split("\n")
    assert shown == [f"top/d{n}/" for n in range(4)]
    assert "200 files" in notice and "depth 2" in notice


@pytest.mark.parametrize("folder, arguments", [
    ("d/", {"pattern": "f*"}), ("d/", {"offset": 0}), ("d/", {"limit": 70}), ("", {}), ("d/", {"path": "d"})])
@pytest.mark.local("a remote listing has depth 1, and sizes for line counts")
def test_pages_leave_nothing_out(scratch, folder, arguments):
    names = sorted(f"{folder}file{n}" for n in range(300))
    for name in names:
        scratch.write(name, "")
    kerf = scratch.serve("--max-reply", "2000")
    seen, more = [], {}
    while len(seen) < len(names):
        text = kerf.ok("view", **{"path": "."} | arguments | more).text
        assert len(text) <= 2000
        seen += re.findall(r"^(.*)\t0L", text, re.MULTILINE)
        more = dict(re.findall(r"(offset|max_depth): (\d+)", text))
        assert more.get("offset") == (str(len(seen)) if seen != names else None)
    assert seen == names
    assert kerf.ok("view", path=".", offset=999).text == "[0 of 300 entries]"


@pytest.mark.parametrize("path, pattern, expected", [
    (".", "*.c", "a.c src/b.c src/x/d.c"), (".", "src/*.c", "src/b.c"), (".", "src/**/*.c", "src/b.c src/x/d.c"),
    (".", "[a-b].?", "a.c src/b.c"), (".", "{a,c}.{c,h}", "a.c src/c.h"), (".", "!*.c", "!n #n src/c.h"),
    (".", "*.c|!x", "a.c src/b.c"), (".", "*.c|!b.*", "a.c src/x/d.c"), (".", "!b.*|*.c", "a.c src/b.c src/x/d.c"),
    (".", r"\#n|\!n", "!n #n"), ("src", "x/*", "src/x/d.c"), ("src", "src/x/*", "src/x/d.c"), (".", "*.o", ""),
])
def test_pattern(scratch, kerf, path, pattern, expected):
    for name in ("a.c", "a.o", "#n", "!n", "src/b.c", "src/c.h", "src/x/d.c"):
        scratch.write(name, "")
    scratch.write(".gitignore", "*.o\n")
    assert listed(kerf, path, pattern=pattern) == expected.split()


@pytest.mark.local("a remote listing has depth 1")
def test_hidden_and_ignored_paths(scratch, kerf):
    for name in (".hidden/a", "out/b", ".git/config", "c"):
        scratch.write(name, "")
    scratch.write(".gitignore", "out/\n")
    assert listed(kerf) == ["c"]
    assert listed(kerf, include_hidden=True) == [".gitignore", ".hidden/a", "c"]
    assert listed(kerf, include_ignored=True) == ["c", "out/b"]
    assert listed(kerf, include_hidden=True, include_ignored=True) == [".gitignore", ".hidden/a", "c", "out/b"]
    assert listed(kerf, "out") + listed(kerf, ".hidden") == ["out/b", ".hidden/a"]
    for arguments in ({"pattern": "b"}, {"content": "b"}):
        assert re.search("include_hidden.*include_ignored", kerf.ok("view", path=".", **arguments).text)


@pytest.mark.local("a remote listing has depth 1")
def test_dot_ignore_outranks_gitignore_and_both_count_outside_a_repository(scratch, kerf):
    for name in ("sub/a", "sub/b", "sub/c"):
        scratch.write(name, "")
    scratch.write(".ignore", "!a\nc\n")
    scratch.write("sub/.gitignore", "a\nb\n")
    assert listed(kerf) == listed(kerf, "sub") == ["sub/a"]


@pytest.mark.local("a remote listing has depth 1")
def test_what_cannot_be_read_is_reported(scratch, kerf):
    scratch.write("open", "x\n")
    scratch.write("shut/a", "x\n").parent.chmod(0)
    try:
        listing, search = kerf.ok("view", path=".").text, kerf.ok("view", path=".", content="x").text
    finally:
        (scratch.work / "shut").chmod(0o700)
    denied = os.geteuid() != 0
    assert ("lower bounds" in listing) == ("lower bounds" in search) == denied
    assert "\nshut/" in listing and f"[{1 if denied else 2} matching lines" in search
