"""Line ids, worked out independently of kerf."""
import functools
import re


def line_id(number, line):
    data = line.encode() if isinstance(line, str) else line
    fnv = functools.reduce(lambda state, byte: (state ^ byte) * 0x01000193 % 2**32, data, 0x811C9DC5)
    folded = functools.reduce(int.__xor__, fnv.to_bytes(4, "big"))
    return f"{number}:{folded:02x}"


def rows(*lines, first=1):
    """How a view shows these lines."""
    return "\n".join(f"{line_id(number, line)}|{line}" for number, line in enumerate(lines, first))


def ids_in(text):
    """The id of each present line that a reply shows, by line number."""
    return {int(found[2]): found[1] for found in re.finditer(r"^\+?((\d+):[0-9a-f]{2})\|", text, re.MULTILINE)}
