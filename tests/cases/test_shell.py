"""Commands that end within their call."""
import json
import os
import re
import shutil
import signal

import pytest

from client import KERF
from processes import job_in


def test_reply_is_stdout_then_stderr(kerf):
    assert kerf.ok("shell", command="echo b >&2; printf a").text == "a\nstderr:\nb\n"
    assert kerf.ok("shell", command="true").text == ""
    assert kerf.refused("shell", command="echo a; exit 7") == "Command failed with exit code 7\na\n"
    assert "exit code 139 (killed by SIGSEGV)" in kerf.refused("shell", command="ulimit -c 0; kill -SEGV $$")


def test_command_inherits_nothing_of_the_server(scratch):
    def ignore_signals():
        for number in signal.SIGINT, signal.SIGCHLD, signal.SIGUSR1:
            signal.signal(number, signal.SIG_IGN)

    with open(os.devnull) as extra:
        kerf = scratch.serve(env={"KERF_TOKEN": "secret", "PAGER": "less", "MINE": "kept"}, pass_fds=[extra.fileno()],
                             preexec_fn=ignore_signals)
    assert kerf.ok("shell", command="echo ${KERF_TOKEN-none} $PAGER $MINE").text == "none cat kept\n"
    assert kerf.ok("shell", command="true; ls /proc/$$/fd; true").text.split() == ["0", "1", "2"]
    masks = kerf.ok("shell", command="exec grep -E 'Sig(Blk|Ign)' /proc/self/status").text
    assert [int(mask, 16) & 0x7FFFFFFF for mask in masks.split()[1::2]] == [0, 0]
    assert kerf.ok("shell", command="readlink /proc/$$/fd/0").text == "/dev/null\n"
    assert "exit code 5" in kerf.refused("shell", command="exit 5")
    pid, session = kerf.ok("shell", command="echo $$; cut -d' ' -f6 /proc/$$/stat").text.split()
    assert pid == session


def test_sh_serves_where_there_is_no_bash(scratch):
    kerf = scratch.serve(env={"PATH": str(scratch.home)})
    assert kerf.ok("shell", command="echo $0").text == "/bin/sh\n"


def test_folder_is_the_working_directory_or_cwd(scratch, kerf):
    scratch.write("a b/c/file", "")
    kerf.ok("workdir", path="a b")
    assert kerf.ok("shell", command="pwd", cwd="c").text == f"{scratch.work}/a b/c\n"
    assert "not a folder" in kerf.refused("shell", command="pwd", cwd="c/file")
    shutil.rmtree(scratch.work / "a b")
    assert "cwd" in kerf.refused("shell", command="pwd")
    assert kerf.ok("shell", command="pwd", cwd=str(scratch.home)).text == f"{scratch.home}\n"


@pytest.mark.parametrize("arguments, cause", [
    ({"command": " \n"}, "empty"),
    ({"command": "touch ran\0"}, "NUL"),
    ({"command": "touch ran #" + "x" * 200_000}, "128 KiB"),
    ({"command": "touch ran", "cwd": "nowhere"}, "nowhere"),
    ({"command": "touch ran", "dry_run": True}, "dry_run"),
], ids=["empty", "nul", "long", "folder", "unknown"])
def test_bad_input_runs_nothing(scratch, kerf, arguments, cause):
    assert cause in kerf.refused("shell", **arguments)
    assert scratch.files() == {}


def test_a_child_that_holds_the_pipes_does_not_hold_the_call(kerf):
    assert kerf.ok("shell", command="yes >&2 & echo up").body.startswith("up")


@pytest.mark.parametrize("budget", [2000, 40000])
def test_paging_from_the_notice_skips_nothing(scratch, budget):
    kerf = scratch.serve("--max-reply", str(budget))
    count = budget * 2
    text = kerf.ok("shell", command=f"seq {count}; echo oops >&2").text
    head, notice, tail = re.fullmatch(r"(.*)^(\[.*?\])\n(.*)", text, re.DOTALL | re.MULTILINE).groups()
    assert tail.endswith(f"\n{count}\nstderr:\noops\n") and len(text.encode()) <= budget
    job, lines = job_in(notice), head.split()
    while offset := re.search(r"offset: (\d+)\]", notice):
        page = kerf.ok("job", action="read", id=job, offset=int(offset[1])).text
        assert len(page.encode()) <= budget
        *more, notice = page.split("\n")
        lines += more
    assert lines == [*map(str, range(1, count + 1)), "stderr:", "oops"]


def test_long_lines_are_whole_if_they_fit_and_else_keep_both_ends(kerf):
    assert kerf.ok("shell", command="printf 'é%.0s' {1..9000}").text == "é" * 9000 + "\n"
    text = kerf.ok("shell", command=r"printf START; head -c 3000000 /dev/zero | tr '\0' '\377'; printf END").text
    assert text.startswith("START\ufffd") and text.endswith("\ufffdEND\n") and len(text.encode()) <= 40000


def test_output_on_disk_is_private_capped_and_removed(scratch):
    kerf = scratch.serve("--shell-wait", "300", env={"TMPDIR": str(scratch.home)}, patience=300)
    job = job_in(kerf.ok("shell", command="seq -f %0999g 100000").text)
    [folder] = scratch.home.glob("kerf-jobs-*")
    assert folder.stat().st_mode & 0o777 == 0o700
    assert 60 << 20 < sum(file.stat().st_size for file in folder.iterdir()) <= 64 << 20
    assert int(kerf.ok("job", action="read", id=job, offset=20000).text.split()[0]) == 20001
    gap, after = kerf.ok("job", action="read", id=job, offset=50000).text.split("\n")[:2]
    assert int(after) == 50001 + int(re.match(r"\[(\d+) lines not kept", gap)[1])
    kerf.close()
    assert not folder.exists()


def test_the_folder_of_a_killed_server_is_removed_by_the_next(scratch):
    servers = [scratch.serve(env={"TMPDIR": str(scratch.home)}) for _ in range(3)]
    servers[0].ok("shell", command="seq 200000")
    [abandoned] = scratch.home.glob("kerf-jobs-*")
    servers[1].ok("shell", command="seq 200000")
    servers[0].process.kill()
    servers[0].close()
    servers[2].ok("shell", command="seq 200000")
    assert not abandoned.exists() and len(list(scratch.home.glob("kerf-jobs-*"))) == 2


def test_call_waits_for_the_command(scratch):
    arguments = json.dumps({"command": "sleep 0.3; seq 99999; exit 2"})
    done = scratch.run(KERF, "call", "shell", arguments, "--shell-wait", "0")
    assert done.returncode == 1 and done.stdout.startswith("Command failed with exit code 2\n1\n")
    assert "job" not in done.stdout


def test_without_the_plugin_nothing_mentions_it(scratch):
    listed = json.dumps(scratch.serve("--disable", "shell").tools())
    assert not re.search(r"\b(shell|job)\b", listed)
    assert "--shell-wait" in scratch.run(KERF, "--help").stdout
    assert "--shell-wait" not in scratch.run(KERF, "--disable", "shell", "--help").stdout
