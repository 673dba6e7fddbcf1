"""Copying and moving lines."""
import pytest

from edits import at, numbered, text_of

FOUR = text_of(numbered(4)).encode()


def extract(start, end, path, line, **more):
    return {"from_path": "f", "from_start": start, "from_end": end, "append_path": path, "append_line": line} | more


@pytest.mark.parametrize("arguments, after", [
    (extract(2, 3, "g", 0), {"f": "1234", "g": "2312"}),
    (extract(at(4), None, "g", at(1)), {"f": "1234", "g": "142"}),
    (extract("3", at(4), "g", -1, move=True), {"f": "12", "g": "1234"}),
    (extract(3, -1, "new/h", -1), {"f": "1234", "g": "12", "new/h": "34"}),
    (extract(1, 3, "f", 2), {"f": "1212334", "g": "12"}),
    (extract(1, 2, "f", 3, move=True), {"f": "3124", "g": "12"}),
    (extract(3, 4, "./f", 0, move=True), {"f": "3412", "g": "12"}),
    (extract(2, 3, "f", 3, move=True), {"f": "1234", "g": "12"}),
])
def test_lines_are_copied_or_moved(scratch, kerf, arguments, after):
    scratch.write("f", FOUR)
    scratch.write("g", text_of(numbered(2)))
    kerf.ok("extract_lines", **arguments)
    assert scratch.files() == {name: text_of(f"line {n}" for n in lines).encode() for name, lines in after.items()}


@pytest.mark.parametrize("arguments", [
    extract("2:00", None, "g", 0), extract(1, "3:00", "g", 0), extract(1, 1, "f", "2:00"), extract(0, 1, "g", 0),
    extract(1, 5, "g", 0), extract(3, 2, "g", 0), extract(1, 1, "g", 1), extract(1, 3, "f", 2), extract(1, 1, ".", 0),
])
def test_a_bad_position_changes_nothing(scratch, kerf, arguments):
    scratch.write("f", FOUR)
    kerf.refused("extract_lines", **arguments, move=True)
    assert scratch.files() == {"f": FOUR}


def test_a_move_is_one_change(scratch, kerf):
    scratch.write("f", FOUR).chmod(0o444)
    kerf.refused("extract_lines", **extract(1, 2, "g", 0, move=True))
    assert scratch.files() == {"f": FOUR}
    (scratch.work / "f").chmod(0o644)
    kerf.ok("extract_lines", **extract(1, 2, "g", 0, move=True))
    kerf.ok("text_editor", command="undo_edit", path="g")
    assert scratch.files() == {"f": FOUR}


@pytest.mark.parametrize("source, target, after", [
    (b"a\nb", b"x\r\n", b"x\r\na\r\nb\r\n"),
    (b"\xef\xbb\xbfa\r\nb\r\n", b"x", b"x\r\na\r\nb"),
    (b"a\r\nb\r\n", b"", b"a\r\nb\r\n"),
    ("é\nb\n".encode("utf-16"), b"x\n", "x\né\nb\n".encode()),
    ("é\nb\n".encode(), "x\n".encode("utf-16"), "x\né\nb\n".encode("utf-16")),
    (b"\xe9\nb\n", b"x\n", b"x\n\xe9\nb\n"),
])
def test_lines_take_the_form_of_the_target(scratch, kerf, source, target, after):
    scratch.write("f", source)
    scratch.write("g", target)
    kerf.ok("extract_lines", **extract(1, 2, "g", -1))
    assert scratch.read("g") == after


def test_bytes_that_are_not_utf_8_move_within_their_file(scratch, kerf):
    scratch.write("f", b"caf\xe9\n\xc3\xa9\nb\n")
    kerf.ok("extract_lines", **extract(1, None, "f", -1, move=True))
    kerf.ok("extract_lines", **extract(1, None, "f", -1, move=True))
    assert scratch.read("f") == b"b\ncaf\xe9\n\xc3\xa9\n"


@pytest.mark.parametrize("source, target", [
    (b"\xe9\n", "é\n".encode()),
    (b"\xe9\n", b"\xef\xbb\xbfx\n"),
    (b"\xe9\n", "x\n".encode("utf-16")),
    ("é\n".encode(), b"\xe9\n"),
    (b"\xe8\n", b"\xe9\n"),
    (b"\xff\xfe\x00\xd8\n\0", b"x\n"),
])
def test_a_move_that_would_garble_text_is_refused(scratch, kerf, source, target):
    scratch.write("f", source)
    scratch.write("g", target)
    assert "encoding" in kerf.refused("extract_lines", **extract(1, 1, "g", -1, move=True))
    assert scratch.files() == {"f": source, "g": target}
