"""What confinement costs a search, and a recursive copy beside cp."""
import os
import statistics
import subprocess

from measure import medians, milliseconds, serve, table
from peers import linux_tree


def searches(scratch, tree):
    settings = [["--path", tree], ["--root", tree], ["--mount", "linux", tree, "--deny", "*.pem", "--deny", "/certs"]]
    servers = [serve(scratch, "--disable", "index", "--log-level", "error", *options) for options in settings]
    times = medians(*(lambda kerf=kerf: kerf.ok("view", path=".", content="PM_RESUME") for kerf in servers), rounds=7)
    for kerf in servers:
        kerf.close()
    labels = ["Unconfined", "`--root`", "`--mount` and two `--deny` rules"]
    table(["Search of the Linux tree", "Time", "Ratio"],
          *((label, f"{time:.0f} ms", f"{time / times[0]:.2f}") for label, time in zip(labels, times)))


def copies(scratch, source):
    def timed(copy):
        os.sync()
        time = milliseconds(copy)
        subprocess.run(["diff", "-rq", "--no-dereference", source, scratch / "copy"], check=True)
        subprocess.run(["rm", "-r", scratch / "copy"], check=True)
        return time

    with serve(scratch) as kerf:
        ways = [lambda: subprocess.run(["cp", "-a", source, scratch / "copy"], check=True),
                lambda: kerf.ok("copy", src_path=str(source), dst_path="copy", recursive=True)]
        theirs, ours = map(statistics.median, zip(*([timed(way) for way in ways] for _ in range(5))))
    files = sum(len(names) for _, _, names in os.walk(source))
    table(["Recursive copy", "`cp -a`", "kerf", "Ratio"],
          [f"Linux's `{source.name}`, {files:,} files", f"{theirs:.0f} ms", f"{ours:.0f} ms", f"{ours / theirs:.2f}"])


def run(scratch):
    searches(scratch, linux_tree())
    copies(scratch, linux_tree() / "arch")
