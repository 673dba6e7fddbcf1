"""The working directory, and the ways to write a path."""
import json
import os

from ids import rows


def workdir(kerf, **arguments):
    reply = json.loads(kerf.ok("workdir", **arguments).text)
    assert reply["success"] is True
    return reply["action"], reply["working_directory"]


def test_get_set_and_reset(scratch, kerf):
    scratch.write("sub/a", "a\n")
    action, first = workdir(kerf)
    assert action == "get" and first.endswith(str(scratch.work))
    assert workdir(kerf, path="sub") == ("set", first + "/sub")
    assert kerf.ok("view", path="a").text == rows("a")
    assert workdir(kerf, reset=True) == ("reset", first)


def test_a_refused_change_keeps_the_folder(scratch, kerf):
    scratch.write("a", "a\n")
    before = workdir(kerf)
    for arguments in ({"path": "a"}, {"path": "absent"}, {"path": ".", "reset": True}):
        kerf.refused("workdir", **arguments)
    assert workdir(kerf) == before


def test_a_removed_folder_can_be_left(scratch, kerf):
    (scratch.work / "sub").mkdir()
    _, first = workdir(kerf)
    workdir(kerf, path="sub")
    (scratch.work / "sub").rmdir()
    kerf.refused("view", path=".")
    assert workdir(kerf, reset=True) == ("reset", first)


def test_home_absolute_paths_and_file_urls(scratch, kerf):
    file = scratch.home / "a b"
    file.write_text("a\n")
    for path in ("~/a b", str(file), file.as_uri(), "../home/a b"):
        assert kerf.ok("view", path=path, full=True).text == rows("a")
    assert kerf.ok("view", path="~").text == f"{file}\t1L\t~1t"


def test_a_path_under_the_working_directory_is_printed_relative(scratch, kerf):
    assert kerf.ok("view", path=str(scratch.write("sub/a", "a\n").parent)).text == "sub/a\t1L\t~1t"


def test_a_missing_path_suggests_the_nearest(scratch, kerf):
    scratch.write("src/main.c", "")
    assert "src/main.c" in kerf.refused("view", path="src/mian.c")
    assert "src" in kerf.refused("view", path="scr/main.c")


def test_odd_names_are_quoted_and_taken_back(scratch, kerf):
    scratch.write(os.fsdecode(b"a\n\xff"), "a\n")
    name = kerf.ok("view", path=".").text.split("\t")[0]
    assert name == r'"a\n\377"'
    assert kerf.ok("view", path=".", content="a").text.startswith(name + ":\n")
    assert kerf.ok("view", path=name).text == rows("a")
