"""The state folder and its database: place, privacy, limits, and what happens when it cannot be used."""
import contextlib
import os
import shutil
import sqlite3

import pytest

from undoing import edit, refused_undo, undo

MIB = 1 << 20
DAY = 86400


@pytest.fixture
def state(scratch):
    scratch.write("f", "v0\n")
    return scratch.home / ".local/state/kerf"


def sql(state, *statements):
    with contextlib.closing(sqlite3.connect(state / "history.db", isolation_level=None)) as database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def edit_and_undo(scratch, *options):
    """Shows that both work in a new kerf, and returns what it logged."""
    before = scratch.read("f")
    with open(scratch.top / "log", "w") as log, scratch.serve(*options, stderr=log) as kerf:
        edit(kerf, "f", "v", "w")
        undo(kerf, "f")
    assert scratch.read("f") == before
    return (scratch.top / "log").read_text()


def test_the_folder_is_private_and_made_by_the_first_edit(scratch, state):
    kerf = scratch.serve(umask=0)
    kerf.ok("view", path="f")
    assert not state.exists()
    edit(kerf, "f", "v0", "v1")
    assert state.stat().st_mode & 0o777 == 0o700


def test_xdg_state_home_is_used_and_an_open_folder_is_closed(scratch, state):
    folder = scratch.top / "kerf"
    folder.mkdir(0o755)
    edit(scratch.serve(env={"XDG_STATE_HOME": str(scratch.top)}), "f", "v0", "v1")
    assert folder.stat().st_mode & 0o777 == 0o700 and not state.exists()
    undo(scratch.serve("--state-dir", folder), "f")
    assert scratch.read("f") == b"v0\n"


def test_none_keeps_it_in_memory(scratch, state):
    assert edit_and_undo(scratch, "--state-dir", "none") == ""
    assert os.listdir(scratch.home) == [] and os.listdir(scratch.work) == ["f"]


def test_an_unusable_folder_means_memory_and_a_warning(scratch, state):
    assert "kept in memory" in edit_and_undo(scratch, "--state-dir", scratch.work / "f/state")


def test_a_write_in_place_without_a_copy_on_disk_has_a_hint(scratch, state):
    os.link(scratch.work / "f", scratch.work / "twin")
    assert edit(scratch.serve(), "f", "v0", "v1").hints == []
    assert "in place" in edit(scratch.serve("--state-dir", "none"), "f", "v1", "v2").hints[0]


def test_a_newer_database_is_left_alone(scratch, state):
    edit_and_undo(scratch)
    sql(state, "PRAGMA user_version = 2")
    before = (state / "history.db").read_bytes()
    assert "newer kerf" in edit_and_undo(scratch)
    assert (state / "history.db").read_bytes() == before


def test_a_database_that_becomes_newer_is_left_alone(scratch, state, kerf):
    edit(kerf, "f", "v0", "v1")
    sql(state, "PRAGMA user_version = 2")
    edit(kerf, "f", "v1", "v2")
    assert sql(state, "SELECT count(*) FROM changes") == [(1,)]


@pytest.mark.parametrize("sound_bytes", [0, 100, 8192])
def test_a_corrupt_database_is_set_aside(scratch, state, sound_bytes):
    edit_and_undo(scratch)
    database = state / "history.db"
    damaged = database.read_bytes()[:sound_bytes].ljust(database.stat().st_size, b"\xa5")
    database.write_bytes(damaged)
    assert "corrupt" in edit_and_undo(scratch)
    assert damaged in [file.read_bytes() for file in state.glob("history.db.corrupt-*")]
    assert edit_and_undo(scratch) == ""


def test_a_folder_that_is_cleared_meanwhile_is_made_again(scratch, state, kerf):
    edit(kerf, "f", "v0", "v1")
    shutil.rmtree(state)
    edit(kerf, "f", "v1", "v2")
    undo(scratch.serve(), "f")
    assert scratch.read("f") == b"v1\n"


def test_undo_saves_what_it_overwrites(scratch, state, kerf):
    edit(kerf, "f", "v0", "v1")
    scratch.write("f", "theirs\n")
    undo(kerf, "f", force=True)
    assert sql(state, "SELECT old_bytes FROM steps ORDER BY change") == [(b"v0\n",), (b"theirs\n",)]


def test_changes_last_seven_days(scratch, state, kerf):
    edit(kerf, "f", "v0", "v1")
    edit(kerf, "f", "v1", "v2")
    sql(state, f"UPDATE changes SET made_at = made_at - {7 * DAY} + iif(sequence = 1, -600, 600)")
    undo(kerf, "f")
    assert "no change to undo" in refused_undo(kerf, "f")
    assert sql(state, "SELECT old_bytes FROM steps ORDER BY change") == [(b"v1\n",), (b"v2\n",)]


def test_the_file_shrinks_when_changes_expire(scratch, state):
    scratch.write("big", bytes(40 * MIB))
    with scratch.serve() as kerf:
        kerf.ok("text_editor", command="delete", path="big")
    sql(state, "UPDATE changes SET made_at = 0")
    assert (state / "history.db").stat().st_size > 40 * MIB
    edit_and_undo(scratch)
    assert (state / "history.db").stat().st_size < MIB


@pytest.mark.parametrize("each, kept, other_is_kept", [(40 * MIB, 12, True), (100 * MIB, 5, False)])
def test_the_oldest_go_first_but_ten_of_each_file_go_last(scratch, state, kerf, each, kept, other_is_kept):
    scratch.write("other", "old\n")
    edit(kerf, "other", "old", "new")
    for version in range(15):
        edit(kerf, "f", f"v{version}\n", f"v{version + 1}\n")
    # The books are raised instead of writing gigabytes.
    sql(state, f"UPDATE changes SET bytes = {each} WHERE sequence > 1",
        "UPDATE usage SET bytes = (SELECT sum(bytes) FROM changes)")
    kerf.ok("text_editor", command="create", path="trigger", content="")
    assert sql(state, "SELECT bytes FROM usage") == sql(state, "SELECT sum(bytes) FROM changes")
    for _ in range(kept):
        undo(kerf, "f")
    refused_undo(kerf, "f")
    assert scratch.read("f") == b"v%d\n" % (15 - kept)
    assert kerf.call("text_editor", command="undo_edit", path="other").failed != other_is_kept


def test_a_file_too_big_to_keep_is_not_deleted(scratch, kerf):
    path = scratch.write("big", "")
    os.truncate(path, 513 * MIB)
    assert "512 MiB" in kerf.refused("text_editor", command="delete", path="big")
    assert path.stat().st_size == 513 * MIB


def test_a_change_too_big_to_keep_is_refused_before_any_write(scratch, kerf):
    for number in range(60):
        os.truncate(scratch.write(f"{number:02}", "old\n" + "text\n" * 2000), 9 * MIB)

    def times():
        return [path.stat().st_mtime_ns for path in (scratch.work, *sorted(scratch.work.iterdir()))]

    before = times()
    assert "512 MiB" in kerf.refused("replace", old_text="old", new_text="new")
    assert times() == before


def test_version_1_as_documented_is_read(scratch, state):
    edit_and_undo(scratch)
    name = os.fsencode(scratch.write("f", "a NEW z\n")).hex()
    sql(state, "INSERT INTO changes VALUES (100, 7, strftime('%s'), 1, 0, NULL, 0)",
        f"INSERT INTO steps VALUES (100, 0, x'{name}', 1, 420, 0, 0, 0, 1, 2, 3, "
        "CAST('NEW' AS BLOB), CAST('a old z' || char(10) AS BLOB))")
    assert undo(scratch.serve(), "f").hints == []
    assert scratch.read("f") == b"a old z\n"
