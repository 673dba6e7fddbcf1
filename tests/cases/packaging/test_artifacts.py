"""Each way of getting kerf. All are made from a fresh clone, which is gone by the time they are used."""
import hashlib
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from client import PROJECT, Client

RUNTIMES = re.compile(r"/(ld-linux[^/]*|lib(c|m|gcc_s|stdc\+\+)\.so[^/]*)$")


def run(*command, **settings):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **settings).stdout


def clone_of_working_tree(top):
    """Uncommitted work is part of it, so that this tests what the other tests do."""
    git = ["git", "--git-dir", top / "origin", "--work-tree", PROJECT, "-c", "user.name=test", "-c", "user.email="]
    run("git", "init", "-q", "--bare", top / "origin")
    run(*git, "add", "--all", cwd=PROJECT)
    run(*git, "commit", "-q", "--no-verify", "--no-gpg-sign", "-m", "Snapshot", cwd=PROJECT)
    run("git", "clone", "-q", (top / "origin").as_uri(), top / "clone")
    return top / "clone"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    top = tmp_path_factory.mktemp("made")
    clone = clone_of_working_tree(top)

    def call(tool, **arguments):
        return run(clone / "packaging/run", "call", tool, json.dumps(arguments), "--state-dir", "none", cwd=clone)

    hits = call("view", path=".", content="kerf_plugin_entry")
    line = re.search(r"^sdk/cmake/plugin.map:\n(\d+:\w\w)\|", hits, re.MULTILINE)[1]
    run(clone / "packaging/make-packages", top)
    run("cmake", "--install", clone / "build/release", "--prefix", top / "installed")
    run(clone / "packaging/node_modules/.bin/mcpb", "unpack", *top.glob("*.mcpb"), top / "bundle")
    run(clone / "packaging/node_modules/.bin/mcpb", "validate", top / "bundle/manifest.json")
    call("batch_edit", path="sdk/cmake/plugin.map",
         operations=[{"operation": "insert", "start": line, "content": "new"}])
    assert "kerf_plugin_entry;\nnew\n" in (clone / "sdk/cmake/plugin.map").read_text()
    shutil.rmtree(clone)
    (top / "installed").rename(top / "moved")
    return top


def search_and_edit(scratch, *command):
    """Returns the server's tools, and the libraries that it loaded."""
    scratch.write("src/a.c", "int old;\n")
    with Client(command, cwd=scratch.work, env=scratch.environment) as kerf:
        line = re.search(r"(1:\w\w)\|int old", kerf.ok("view", path=".", content=r"o\w+;", regex=True).text)[1]
        kerf.ok("batch_edit", path="src/a.c",
                operations=[{"operation": "replace", "start": line, "content": "int new;"}])
        assert scratch.read("src/a.c") == b"int new;\n"
        return kerf.tools(), set(re.findall(r"/\S+\.so\S*", Path(f"/proc/{kerf.process.pid}/maps").read_text()))


def assert_carries_its_libraries(libraries, prefix):
    assert any("libssh2" in library for library in libraries)
    assert [path for path in libraries if not path.startswith(str(prefix)) and not RUNTIMES.search(path)] == []


def test_an_install_can_be_moved(scratch, made):
    tools, _ = search_and_edit(scratch, made / "moved/bin/kerf", "mcp")
    assert "shell" in tools


def test_the_tarball(scratch, made):
    run("tar", "-xf", *made.glob("*.tar.gz"), "-C", scratch.home)
    [prefix] = scratch.home.glob("kerf-*")
    assert_carries_its_libraries(search_and_edit(scratch, prefix / "bin/kerf", "mcp")[1], prefix)
    assert any((prefix / "share/doc/kerf/libraries").glob("libssh2*"))


def test_the_bundle_and_its_registry_entry(scratch, made):
    config = json.loads((made / "bundle/manifest.json").read_text())["server"]["mcp_config"]
    command = [word.replace("${__dirname}", str(made / "bundle")).replace("${user_config.folder}", str(scratch.work))
               for word in [config["command"], *config["args"]]]
    (made / "bundle/bin/kerf").chmod(0o755)  # the archive has the bit, but `mcpb unpack` may not restore it
    assert_carries_its_libraries(search_and_edit(scratch, *command)[1], made / "bundle")
    [bundle], [entry] = made.glob("*.mcpb"), json.loads((made / "server.json").read_text())["packages"]
    assert entry["identifier"].endswith(bundle.name)
    assert entry["fileSha256"] == hashlib.sha256(bundle.read_bytes()).hexdigest()


def test_the_debian_packages(scratch, made):
    packages = {file.name.split("_")[0]: file for file in made.glob("*.deb")}
    needs = {name: run("dpkg-deb", "--field", file, "Depends") for name, file in packages.items()}
    assert set(packages) == {"kerf", "kerf-plugin-shell", "kerf-plugin-sftp", "kerf-dev"}
    assert "libsqlite3" in needs["kerf"] and "libssh2" not in needs["kerf"] and "libssh2" in needs["kerf-plugin-sftp"]
    assert all("kerf (= " in needs[name] for name in set(packages) - {"kerf"})
    run("apt-get", "install", "--simulate", *packages.values())

    kerf = scratch.home / "usr/bin/kerf"
    run("dpkg-deb", "--extract", packages["kerf"], scratch.home)
    tools, _ = search_and_edit(scratch, kerf, "mcp")
    assert not re.search(r"\b(shell|job)\b", json.dumps(tools) + run(kerf, "--help") + run(kerf, "plugins"))
    run("dpkg-deb", "--extract", packages["kerf-plugin-shell"], scratch.home)
    assert run(kerf, "call", "shell", '{"command": "echo back"}', env=scratch.environment) == "back\n"


@pytest.mark.parametrize("example, arguments, reply", [
    ("word_count", {"path": "poem"}, r"3"), ("utc_time", {}, r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"),
])
def test_an_example_builds_against_the_installed_sdk(scratch, made, example, arguments, reply):
    prefix, build = made / "moved", scratch.top / "build"
    run("cmake", "-G", "Ninja", "-S", prefix / "share/kerf/examples" / example, "-B", build,
        f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    run(prefix / "bin/kerf", "check-plugin", build / f"{example}.so")
    scratch.write("poem", "one two\r\nthree")
    command = [prefix / "bin/kerf", "mcp", "--plugin-dir", build, "--root", scratch.work]
    with Client(command, env=scratch.environment) as kerf:
        assert re.fullmatch(reply, kerf.ok(example, **arguments).text)


def test_the_man_page_and_the_completion_know_every_option(made):
    prefix = made / "moved"
    options = set(re.findall(r"--[a-z][a-z-]+", run(prefix / "bin/kerf", "--help")))
    page = (prefix / "share/man/man1/kerf.1").read_text().replace("\\-", "-")
    assert set(re.findall(r"--[a-z][a-z-]+", page)) == options

    def completions(previous, word):
        script = 'source "$0"; COMP_CWORD=2; _kerf "$@"; echo "${COMPREPLY[@]}"'
        return run("bash", "-c", script, prefix / "share/bash-completion/completions/kerf", prefix / "bin/kerf", word,
                   previous).split()

    assert set(completions("mcp", "--")) == options
    assert completions("call", "batch") == ["batch_edit"] and completions("--shell-misuse", "") == ["hint", "off",
                                                                                                    "reject"]
