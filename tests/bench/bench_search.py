"""Searching the Linux tree, with and without the index, beside ripgrep and fff."""
import json
import os
import re
import statistics
import subprocess
import time

import peers
from measure import mebibytes, medians, milliseconds, serve, table

LITERALS = ["PM_RESUME", "tcp_v4_connect", "dma_alloc_coherent", "EXPORT_SYMBOL_GPL"]
QUERIES = LITERALS + ["(?i)pm_resume", "[A-Z]+_SUSPEND", r"\w+_lock\(&dev->",
                      "ERR_SYS|PME_TURN_OFF|LINK_REQ_RST|CFG_BME_EVT"]
NO_LITERAL = r"\w{5}\s+\w{5}\s+\w{5}\s+\w{5}\s+\w{5}"
GLOBS = ["*.rs", "*usb*.h", "Kconfig", "*.c"]


def code(text):
    return "`" + text.replace("|", "\\|") + "`"


def search(kerf, query):
    text = kerf.ok("view", path=".", content=query, regex=query not in LITERALS).body
    return int(re.match(r"\[(\d+) matching lines", text.rpartition("\n")[2])[1])


class Ripgrep:
    def __init__(self, tree, scratch):
        self.program = peers.ripgrep()
        self.settings = {"cwd": tree, "env": {"PATH": os.environ["PATH"], "HOME": str(scratch)}, "check": True}

    def output(self, *arguments):
        return subprocess.run([self.program, *arguments, "."], capture_output=True, **self.settings).stdout

    def search(self, query):
        return self.output("-n", *["-F"] * (query in LITERALS), query).count(b"\n")


def time_fff(tree):
    """The time and total of each query, the seconds until it was ready, and its memory."""
    peers.node_modules()
    command = ["node", peers.HERE / "fff.mjs", tree]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as fff:
        def ask(query):
            print(json.dumps({"query": query, "regex": query not in LITERALS}), file=fff.stdin, flush=True)
            return int(fff.stdout.readline())
        ready = milliseconds(fff.stdout.readline) / 1000
        results = {query: (ask(query), medians(lambda: ask(query), rounds=3, warm_up=0)[0]) for query in QUERIES}
        return results, ready, mebibytes(fff.pid)


def seconds_to_index(kerf, log):
    search(kerf, QUERIES[0])
    start = time.perf_counter()
    while " is indexed" not in log.read_text():
        if time.perf_counter() > start + 120:
            raise TimeoutError("the tree was not indexed")
        time.sleep(0.02)
    return time.perf_counter() - start


def searches(indexed, plain, ripgrep, fff):
    rows, ratios = [], []
    for query in QUERIES:
        total = search(indexed, query)
        assert total == search(plain, query) == ripgrep.search(query), query
        theirs, cold = medians(lambda: ripgrep.search(query), lambda: search(plain, query), rounds=3, warm_up=0)
        warm, = medians(lambda: search(indexed, query), rounds=21)
        ratios.append((theirs / cold, theirs / warm))
        found, resident = fff[query]
        rows.append([code(query), total, f"{theirs:.0f} ms",
                     f"{resident:.0f} ms" + (f" ({found} lines)" if found != total else ""),
                     f"{cold:.0f} ms ({theirs / cold:.2f}×)", f"{warm:.1f} ms ({theirs / warm:.0f}×)"])
    cold, warm = map(statistics.geometric_mean, zip(*ratios))
    rows.append(["Geometric mean", "", "", "", f"{cold:.2f}×", f"{warm:.0f}×"])
    total = search(plain, NO_LITERAL)
    assert total == ripgrep.search(NO_LITERAL)
    theirs, cold, warm = medians(lambda: ripgrep.search(NO_LITERAL), lambda: search(plain, NO_LITERAL),
                                 lambda: search(indexed, NO_LITERAL), rounds=1, warm_up=0)
    rows.append([code(NO_LITERAL), total, f"{theirs:.0f} ms", "",
                 *(f"{ours:.0f} ms ({theirs / ours:.2f}×)" for ours in (cold, warm))])
    table(["Query", "Lines", "ripgrep", "fff", "kerf, no index", "kerf, indexed"], *rows)


def listings(indexed, plain, ripgrep):
    rows = []
    for glob in GLOBS:
        theirs, cold = medians(lambda: ripgrep.output("--files", "-g", glob), lambda: plain.ok("view", pattern=glob),
                               rounds=5)
        warm, = medians(lambda: indexed.ok("view", pattern=glob), rounds=21)
        rows.append([code(glob), f"{theirs:.0f} ms", f"{cold:.0f} ms", f"{warm:.1f} ms ({theirs / warm:.0f}×)"])
    table(["Listing, with line counts in kerf's", "`rg --files -g`", "kerf, no index", "kerf, indexed"], *rows)


def after_changes(kerf, tree):
    files = sorted(tree.glob("drivers/*/*.c"))[::30][:100]
    saved = [(file, file.read_bytes(), file.stat()) for file in files]
    query, times = QUERIES[0], []
    warm, = medians(lambda: search(kerf, query), rounds=21)
    total = search(kerf, query)
    try:
        for _ in range(5):
            for file, content, _ in saved:
                file.write_bytes(content + b"/* changed */\n" + query.encode() * (file == files[0]))
            times.append(milliseconds(lambda: search(kerf, query)))
            assert search(kerf, query) == total + 1
            time.sleep(1)
    finally:
        for file, content, stat in saved:
            file.write_bytes(content)
            os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    return f"{code(query)} right after {len(files)} files change", \
        f"{statistics.median(times):.1f} ms; {warm:.1f} ms before", ""


def run(scratch):
    tree, log = peers.linux_tree(), scratch / "log"
    ripgrep = Ripgrep(tree, scratch)
    print("Beside", ripgrep.output("--version").decode().split("\n")[0] + ". A factor is its time over kerf's.\n")
    ripgrep.search(QUERIES[0])  # fills the page cache
    fff, fff_ready, fff_memory = time_fff(tree)
    with open(log, "w") as stderr, serve(scratch, "--log-level", "debug", cwd=tree, stderr=stderr) as indexed, \
            serve(scratch, "--disable", "index", cwd=tree) as plain:
        ready = seconds_to_index(indexed, log)
        searches(indexed, plain, ripgrep, fff)
        listings(indexed, plain, ripgrep)
        changed = after_changes(indexed, tree)
        table(["", "kerf", "fff"], ["Index ready", f"{ready:.1f} s", f"{fff_ready:.1f} s"],
              ["Peak memory", f"{mebibytes(indexed.process.pid):.0f} MiB", f"{fff_memory:.0f} MiB"], changed)
