"""Start-up, a view, an edit and a search, beside the reference file server and ripgrep."""
import itertools
import re
import statistics
import subprocess
import time

from client import Client
from measure import mebibytes, medians, serve, table
from peers import linux_tree, node_modules

SOURCE = "".join(f"    const int value_{n} = compute(input, {n}); // step {n}\n" for n in range(500))
LITERALS = ["kvm_vcpu_kick", "spin_lock_irqsave", "no such text anywhere"]


def row(name, peer, ours, unit):
    return name, f"{peer:.3g} {unit}", f"{ours:.3g} {unit}", f"{peer / ours:.1f}"


def start_up(start):
    """Milliseconds until the tools are listed, and the memory in use then."""
    began = time.perf_counter()
    with start() as server:
        server.tools()
        return (time.perf_counter() - began) * 1000, mebibytes(server.process.pid, "VmRSS")


def start_up_rows(*starts):
    rounds = [[start_up(start) for start in starts] for _ in range(7)]
    times, memories = zip(*(map(statistics.median, zip(*samples)) for samples in zip(*rounds)))
    return row("Start to the `tools/list` reply", *times, "ms"), row("Idle memory", *memories, "MiB")


def file_rows(scratch, peer, kerf):
    theirs, ours = scratch / "theirs.c", scratch / "ours.c"
    for file in (theirs, ours):
        file.write_text(SOURCE)
    views = medians(lambda: peer.ok("read_text_file", path=str(theirs)),
                    lambda: kerf.ok("view", path=str(ours), full=True), rounds=10, warm_up=3, turn=100)

    their_swaps, our_swaps = (itertools.cycle(itertools.permutations(["value_250 =", "other_250 ="])) for _ in range(2))

    def their_edit():
        old, new = next(their_swaps)
        peer.ok("edit_file", path=str(theirs), edits=[{"oldText": old, "newText": new}])

    def our_edit():
        old, new = next(our_swaps)
        kerf.ok("text_editor", command="str_replace", path=str(ours), old_text=old, new_text=new)

    edits = medians(their_edit, our_edit, rounds=13, warm_up=4, turn=25)
    assert theirs.read_text() == ours.read_text() != SOURCE
    return row("View of a 500-line file", *views, "ms"), row("One replacement in it", *edits, "ms")


def every_hit(kerf, literal):
    hits, file, offset = set(), None, ["0"]
    while offset:
        *lines, closing = kerf.ok("view", path=".", content=literal, offset=offset[0]).body.split("\n")
        for line in lines:
            if number := re.match(r"(\d+):[0-9a-f]{2}\|", line):
                hits.add((file, number[1]))
            elif line:
                file = line.removesuffix(":")
        offset = re.findall(r"offset: (\d+)", closing)
    return hits


def search_row(scratch, tree, literal):
    def ripgrep():
        return subprocess.run(["rg", "--no-config", "-nF", literal], cwd=tree, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE).stdout

    expected = {tuple(line.decode(errors="replace").split(":")[:2]) for line in ripgrep().splitlines()}
    with serve(scratch, "--max-reply", "10000000", cwd=tree) as kerf:
        assert every_hit(kerf, literal) == expected
    with serve(scratch, "--disable", "index", cwd=tree) as kerf:
        peer, ours = medians(ripgrep, lambda: kerf.ok("view", path=".", content=literal), rounds=5, warm_up=0)
        peak = mebibytes(kerf.process.pid)
    return f"`{literal}`", len(expected), f"{peer:.0f} ms", f"{ours:.0f} ms", f"{ours / peer:.2f}", f"{peak:.0f} MiB"


def run(scratch):
    command = ["node", node_modules() / "@modelcontextprotocol/server-filesystem/dist/index.js", scratch]
    starts = (lambda: Client(command, stderr=subprocess.DEVNULL), lambda: serve(scratch))
    rows = start_up_rows(*starts)
    with starts[0]() as peer, starts[1]() as kerf:
        table(["", "server-filesystem", "kerf", "Times better"], *rows, *file_rows(scratch, peer, kerf))
    table(["Literal in the Linux tree", "Matching lines", "ripgrep", "kerf", "kerf / ripgrep", "Peak memory"],
          *(search_row(scratch, linux_tree(), literal) for literal in LITERALS))
