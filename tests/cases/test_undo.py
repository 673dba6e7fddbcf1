"""undo_edit: what it reverts, and how it treats what others did since."""
import os

import pytest

from undoing import edit, refused_undo, undo

TEXT = "one\ntwo\nthree\nfour\nfive\n"


def test_repeating_goes_further_back_across_restarts(scratch):
    scratch.write("f", "v0\n")
    with scratch.serve() as first:
        for version in range(12):
            edit(first, "f", f"v{version}\n", f"v{version + 1}\n")
    for versions in (range(11, 5, -1), range(5, -1, -1)):
        with scratch.serve() as kerf:
            for version in versions:
                undo(kerf, "f")
                assert scratch.read("f") == b"v%d\n" % version
    assert "no change to undo" in refused_undo(scratch.serve(), "f")


def test_each_file_has_its_own_latest_change(scratch, kerf):
    for name in "ab":
        scratch.write(name, "old\n")
        edit(kerf, name, "old", "new")
    undo(kerf, "a")
    assert scratch.files() == {"a": b"old\n", "b": b"new\n"}


def test_a_create_is_removed_with_the_folders_that_stay_empty(scratch, kerf):
    kerf.ok("text_editor", command="create", path="a/b/f", content="new")
    scratch.write("a/other", "")
    undo(kerf, "a/b/f")
    assert os.listdir(scratch.work / "a") == ["other"]


@pytest.mark.parametrize("mode", [0o755, 0o600, 0o444])
def test_a_delete_is_restored_with_its_mode(scratch, kerf, mode):
    path = scratch.write("sub/f", b"\0\xffbinary")
    path.chmod(mode)
    kerf.ok("text_editor", command="delete", path="sub/f")
    path.parent.rmdir()
    undo(kerf, "sub/f")
    assert (path.read_bytes(), path.stat().st_mode & 0o7777) == (b"\0\xffbinary", mode)


def test_a_deleted_symlink_is_restored(scratch, kerf):
    (scratch.work / "link").symlink_to("nowhere")
    kerf.ok("text_editor", command="delete", path="link")
    undo(kerf, "link")
    assert os.readlink(scratch.work / "link") == "nowhere"


def test_a_later_chmod_is_kept(scratch, kerf):
    path = scratch.write("f", TEXT)
    edit(kerf, "f", "one", "1")
    path.chmod(0o700)
    undo(kerf, "f")
    assert (path.read_text(), path.stat().st_mode & 0o777) == (TEXT, 0o700)


def test_a_dry_run_keeps_the_file_and_the_change(scratch, kerf):
    scratch.write("f", "old\n")
    edit(kerf, "f", "old", "new")
    assert "|old" in undo(kerf, "f", dry_run=True).body
    assert scratch.read("f") == b"new\n"
    undo(kerf, "f")
    assert scratch.read("f") == b"old\n"


@pytest.mark.parametrize("outside", [
    lambda text: "top\n" + text + "end\n",
    lambda text: text.replace("four", "4"),
    lambda text: text.replace("two\n", ""),
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.rstrip(),
    lambda text: "\ufeff" + text,
])
def test_outside_changes_elsewhere_are_kept(scratch, outside):
    scratch.write("f", TEXT)
    with scratch.serve() as first:
        edit(first, "f", "three", "3a\n3b")
    scratch.write("f", outside(scratch.read("f").decode()))
    assert "kept" in undo(scratch.serve(), "f").hints[0]
    assert scratch.read("f").decode() == outside(TEXT)


def test_a_change_that_was_reverted_by_hand_is_passed(scratch, kerf):
    scratch.write("f", "v0\n")
    edit(kerf, "f", "v0", "v1")
    edit(kerf, "f", "v1", "v2")
    scratch.write("f", "v1\n")
    undo(kerf, "f")
    undo(kerf, "f")
    assert scratch.read("f") == b"v0\n"


def test_a_conflict_in_one_file_stops_all_until_forced(scratch, kerf):
    for name in "ab":
        scratch.write(name, TEXT)
    kerf.ok("replace", old_text="two", new_text="2")
    scratch.write("a", TEXT.replace("two", "theirs").replace("five", "5"))
    before = scratch.files()
    message = refused_undo(kerf, "b")
    assert "|theirs" in message and "force" in message
    assert scratch.files() == before
    undo(kerf, "b", force=True)
    assert scratch.files() == {"a": TEXT.replace("five", "5").encode(), "b": TEXT.encode()}


@pytest.mark.parametrize("start, call, since", [
    (None, {"command": "create", "content": "new\n"}, b"new\nmore\n"),
    (b"old\n", {"command": "delete"}, b"another\n"),
    (b"old\n", {"command": "create", "content": "new\n", "overwrite": True}, None),
    (b"old\n", {"command": "create", "content": "new\n", "overwrite": True}, b"new\n\0"),
])
def test_what_cannot_be_merged_needs_force(scratch, kerf, start, call, since):
    def files(content):
        return {"f": content} if content else {}

    if start:
        scratch.write("f", start)
    kerf.ok("text_editor", path="f", **call)
    if since:
        scratch.write("f", since)
    else:
        (scratch.work / "f").unlink()
    assert "force" in refused_undo(kerf, "f")
    assert scratch.files() == files(since)
    undo(kerf, "f", force=True)
    assert scratch.files() == files(start)


def test_undo_does_not_follow_a_symlink_that_replaced_a_folder(scratch, kerf):
    for name in ("a", "sub/b"):
        scratch.write(name, "old\n")
    kerf.ok("replace", old_text="old", new_text="new")
    (scratch.work / "sub").rename(scratch.work / "moved")
    (scratch.work / "sub").symlink_to("moved")
    assert "symlink" in refused_undo(kerf, "a", force=True)
    assert scratch.read("a") == scratch.read("moved/b") == b"new\n"
