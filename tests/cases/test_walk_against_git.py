"""A walk sees the files that git sees, on generated trees with generated rules."""
import random

import pytest

FOLDERS = ["a", "b", "ab", "out", ".d", "x y", "é"]
FILES = ["a.c", "b.c", "a.o", "abc", "out.c", ".e", "x z", "é.c", "#n", "!n", "[a]", "{a,b}", "t ", "A.C", "1"]
PARTS = FOLDERS + FILES + [
    "*", "*", "**", "**", "***", "*.c", "a*", "*b*", "?", "??", "?.?", "a**c", "**c", "[ab]", "[!a]*", "[^a].c",
    "[a-c]*", "[c-a]*", "[[:upper:]]*", "[[:digit:]]", "[a", "[]a[]*", r"\#n", r"\!n", r"\[a]", "t\\ ", "a\\", r"\a"]


def rules(dice):
    def rule():
        glob = "/".join(dice.choices(PARTS, k=dice.choice([1, 1, 1, 2, 2, 3])))
        return dice.choice(["", "", "!"]) + dice.choice(["", "", "/"]) + glob + dice.choice(["", "", "", "/", " "])
    return dice.choice(["\n", "\r\n"]).join(rule() for _ in range(dice.randint(1, 8)))


def grow(scratch, dice, folder, depth):
    for name in dice.sample(FILES, 5):
        scratch.write(f"{folder}/{name}", "")
    if dice.random() < 0.6:
        scratch.write(f"{folder}/.gitignore", rules(dice))
    for name in dice.sample(FOLDERS, depth):
        grow(scratch, dice, f"{folder}/{name}", depth - 1)


def git_sees(scratch, folder):
    listed = scratch.run("git", "-C", folder, "ls-files", "-z", "--others", "--exclude-standard", check=True)
    return sorted(f"{folder}/{name}" for name in listed.stdout.split("\0")[:-1])


def kerf_sees(kerf, folder):
    listing = kerf.ok("view", path=folder, include_hidden=True).text
    return sorted(row.split("\t")[0] for row in listing.split("\n") if "\t" in row)


def repository(scratch, name):
    scratch.run("git", "init", "-q", "--template=", name, check=True)


def test_generated_trees(scratch, kerf):
    for seed in range(60):
        dice, top = random.Random(seed), f"tree{seed}"
        repository(scratch, top)
        grow(scratch, dice, top, 3)
        scratch.write(f"{top}/.git/info/exclude", rules(dice) if seed % 3 == 0 else "")
        seen = git_sees(scratch, top)
        assert kerf_sees(kerf, top) == seen
        # Rules above the start count too.
        for folder in {"/".join(name.split("/")[:2]) for name in seen if name.count("/") > 1}:
            assert kerf_sees(kerf, folder) == [name for name in seen if name.startswith(folder + "/")]


@pytest.mark.parametrize("files", [
    {".config/git/ignore": "*.o"},
    {".config/git/ignore": "*.c", ".gitconfig": "[Core]\n\texcludesFile = ~/rules ; mine\n", "rules": "*.o"},
    {".gitconfig": "[include]\npath = more\n", "more": '[core]\nexcludesfile = "~/my rules"\n', "my rules": "*.o"},
    {".gitconfig": "\ufeff[core]\r\nexcludesfile = ~/rules\r\n", "rules": "\ufeff*.o\r\n"},
])
def test_the_users_global_rules(scratch, kerf, files):
    for name, text in files.items():
        scratch.write(f"../home/{name}", text)
    repository(scratch, "top")
    for name, text in {"a.c": "", "a.o": "", "kept.o": "", ".git/info/exclude": "!kept.o"}.items():
        scratch.write(f"top/{name}", text)
    assert kerf_sees(kerf, "top") == git_sees(scratch, "top") == ["top/a.c", "top/kept.o"]


def test_a_repositorys_own_rules_may_start_with_a_bom(scratch, kerf):
    repository(scratch, "top")
    for name, text in {"a.c": "", "a.o": "", ".git/info/exclude": "\ufeff*.o\r\n"}.items():
        scratch.write(f"top/{name}", text)
    assert kerf_sees(kerf, "top") == git_sees(scratch, "top") == ["top/a.c"]


def test_a_linked_work_tree_has_the_rules_of_its_repository_and_none_from_above(scratch, kerf):
    repository(scratch, "top")
    git = ["git", "-C", "top", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    scratch.run(*git, "commit", "--allow-empty", "-m", "first", check=True)
    scratch.run(*git, "worktree", "add", "../linked", check=True)
    for name, text in {".gitignore": "*.c", "top/.git/info/exclude": "*.o", "linked/a.c": "", "linked/a.o": ""}.items():
        scratch.write(name, text)
    assert kerf_sees(kerf, "linked") == git_sees(scratch, "linked") == ["linked/a.c"]
