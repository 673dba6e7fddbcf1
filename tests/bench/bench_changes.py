"""A whole-word rename over many files of the Linux tree, and its undo, beside rg, sed and sync."""
import os
import resource
import shutil
import statistics
import subprocess

from measure import mebibytes, milliseconds, serve, table
from peers import linux_tree

WORD, NEW_WORD = "dev", "kerf_renamed"
DESCRIPTORS = 1024


def copy_files(count, folder):
    """Copies files that hold the word, taken evenly from all of the tree, and returns their names."""
    tree = linux_tree()
    found = subprocess.check_output(["rg", "-lw", "-g", "*.[ch]", WORD, "."], cwd=tree, text=True)
    names = sorted(found.splitlines())
    names = [names[index * len(names) // count] for index in range(count)]
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(tree / name, folder / name)
    os.sync()
    return names


def rename_with_sed(folder, old, new):
    script = r'rg -lw0 "$1" . | xargs -0 sed -i "s/\b$1\b/$2/g" && sync'
    subprocess.run(["sh", "-c", script, "sh", old, new], cwd=folder, check=True)


def few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (DESCRIPTORS, DESCRIPTORS))


def measure(scratch, count, rounds):
    folder = scratch / str(count)
    names = copy_files(count, folder)

    def contents():
        return [hash((folder / name).read_bytes()) for name in names]

    def timed(action, expected=None):
        os.sync()
        time = milliseconds(action)
        assert expected is None or contents() == expected
        return time

    original, times = contents(), []
    with serve(scratch, "--path", folder, preexec_fn=few_descriptors) as kerf:
        for _ in range(rounds):
            sed = timed(lambda: rename_with_sed(folder, WORD, NEW_WORD))
            renamed = contents()
            rename_with_sed(folder, NEW_WORD, WORD)
            rename = timed(lambda: kerf.ok("replace", old_text=WORD, new_text=NEW_WORD, word=True), renamed)
            undo = timed(lambda: kerf.ok("text_editor", command="undo_edit", path=names[0]), original)
            times.append((sed, rename, undo))
        memory = mebibytes(kerf.process.pid)
    sed, rename, undo = map(statistics.median, zip(*times))
    size = sum((folder / name).stat().st_size for name in names) / 2**20
    return (f"{count:,} ({size:.0f} MiB)", f"{sed:.0f} ms", f"{rename:.0f} ms ({rename / sed:.2f}x)",
            f"{undo:.0f} ms ({undo / sed:.2f}x)", f"{memory:.0f} MiB")


def run(scratch):
    print(f"Renaming `{WORD}`, with kerf limited to {DESCRIPTORS:,} descriptors.\n")
    table(["Files", "rg, sed and sync", "replace", "undo_edit", "kerf's peak memory"],
          measure(scratch, 1000, rounds=5), measure(scratch, 10000, rounds=1))
