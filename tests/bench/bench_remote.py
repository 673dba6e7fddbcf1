"""Remote files: round trips through a relay that delays, and throughput beside OpenSSH's sftp."""
import itertools
import os
import subprocess

from measure import mebibytes, medians, serve, table
from relay import Relay
from sshd import Sshd

ROUND_TRIP_MS = 20
SOURCE = "a line of source code\n" * 100


def round_trips(scratch, sshd):
    for folder, file in itertools.product(range(100), range(10)):
        path = scratch / f"tree/{folder}/{file}.c"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(SOURCE + "needle\n" * (folder % 10 == file == 0))
    (scratch / "tree/0/1.c").write_text(SOURCE + "<0>\n")
    counts = itertools.count()

    def edit():
        count = next(counts)
        kerf.ok("text_editor", command="str_replace", path="0/1.c", old_text=f"<{count}>", new_text=f"<{count + 1}>")

    def search():
        assert "[10 matching lines" in kerf.ok("view", path=".", content="needle").text

    url = f"ssh://box{scratch}/tree"
    with Relay(sshd.port, ROUND_TRIP_MS / 1000) as relay:
        with serve(scratch, *sshd.configure(scratch, port=relay.port), "--path", url) as kerf:
            times = medians(lambda: kerf.ok("view", path=url + "/0/0.c", full=True), edit, rounds=7)
            times += medians(search, rounds=3, warm_up=0)
    names = ["View of a small file", "Edit of a small file", "Search of 1,000 files in 100 folders"]
    table([f"With {ROUND_TRIP_MS} ms of round trip", "Time", "In round trips"],
          *((name, f"{time:.0f} ms", f"{time / ROUND_TRIP_MS:.1f}") for name, time in zip(names, times)))


def throughput(scratch, sshd):
    source, target = scratch / "source", scratch / "target"
    source.write_bytes(os.urandom(100_000_000))
    options = sshd.configure(scratch)

    def ours(source_host, target_host):
        kerf.ok("copy", src_path=f"{source_host}{source}", dst_path=f"{target_host}{target}")
        target.unlink()

    def theirs(verb):
        subprocess.run(["sftp", "-q", "-F", options[1], "-b", "-", "box"], input=f"{verb} {source} {target}\n".encode(),
                       stdout=subprocess.DEVNULL, check=True)
        target.unlink()

    rows = []
    with serve(scratch, *options) as kerf:
        for name, verb, hosts in ("Download", "get", ("ssh://box", "")), ("Upload", "put", ("", "ssh://box")):
            kerf_ms, sftp_ms = medians(lambda: ours(*hosts), lambda: theirs(verb), rounds=3)
            rows.append((name, f"{kerf_ms:.0f} ms", f"{sftp_ms:.0f} ms", f"{kerf_ms / sftp_ms:.2f}",
                         f"{mebibytes(kerf.process.pid):.0f} MiB"))
    table(["100 MB on loopback", "kerf, connected", "`sftp`, with its login", "Ratio", "kerf's peak memory"], *rows)


def run(scratch):
    with Sshd(scratch / "sshd") as sshd:
        round_trips(scratch, sshd)
        throughput(scratch, sshd)
