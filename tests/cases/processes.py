"""Watching the processes that a case started."""
import re
import time
from pathlib import Path


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def soon(condition, patience=20):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.01)
    return value


def pid_in(file):
    return int(soon(lambda: file.exists() and file.read_text().endswith("\n") and file.read_text()))


def job_in(text):
    return re.search(r"kerf://jobs/\w+", text)[0]
