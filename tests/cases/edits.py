"""Short ways to write the arguments of the editing tools."""
from ids import line_id


def numbered(count):
    return [f"line {number}" for number in range(1, count + 1)]


def text_of(lines):
    return "".join(line + "\n" for line in lines)


def at(number):
    """The id of a line of `numbered`, where it first stood."""
    return line_id(number, f"line {number}")


def replace(start, content, end=None, **more):
    return {"operation": "replace", "start": start, "end": end, "content": content} | more


def insert(start, content, **more):
    return {"operation": "insert", "start": start, "content": content} | more


def batch(*operations, path="f", **more):
    return {"path": path, "operations": list(operations)} | more


def swap(old, new, path="f", **more):
    return {"command": "str_replace", "path": path, "old_text": old, "new_text": new} | more


def create(content, path="f", **more):
    return {"command": "create", "path": path, "content": content} | more


def twin_of(line):
    """Another line with the same hash."""
    candidates = (f"twin {number}" for number in range(10_000))
    return next(other for other in candidates if line_id(1, other) == line_id(1, line))
