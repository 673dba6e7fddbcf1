"""Strangers' plugins, fit and unfit, and a server with plugins missing."""
import json
import re

import pytest

from client import KERF, PLUGINS
from compiling import build_plugin

BUNDLED = sorted(library.stem for library in PLUGINS.glob("*.so"))

REFUSED_AT_LOAD = [
    ("ABI=99", "ABI 99"), ("DESCRIPTOR_SIZE=16", "too short"), ('SCHEMA="[]"', "schema"), ('TOOL="view"', "repeats"),
    ('TOOL="a b"', "name"), ('NEEDS="telepathy"', "telepathy"), ('OPTION="root"', "--root"),
]
FOUND_ONLY_BY_THE_CHECK = [
    ("EXTRA_EXPORT", "exports more than kerf_plugin_entry: stray"), ("AT_START=abort()", "crashes while starting"),
    ("AT_STOP=exit(0)", "crashes while stopping"), ("AT_START=pause()", "hangs while starting"),
]


def test_check_plugin_passes_what_is_fit(scratch):
    for library in [build_plugin(scratch), *PLUGINS.glob("*.so")]:
        done = scratch.run(KERF, "check-plugin", library)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("flaw, reason", REFUSED_AT_LOAD + FOUND_ONLY_BY_THE_CHECK)
def test_check_plugin_names_the_flaw(scratch, flaw, reason):
    done = scratch.run(KERF, "check-plugin", build_plugin(scratch, flaw))
    assert done.returncode == 1 and reason in done.stdout


def test_check_plugin_on_what_is_no_library(scratch):
    for file in scratch.write("text.so", "words"), "missing.so":
        done = scratch.run(KERF, "check-plugin", file)
        assert done.returncode == 1 and "does not load" in done.stdout


@pytest.mark.parametrize("flaw, reason", REFUSED_AT_LOAD)
def test_an_unfit_plugin_is_skipped_and_explained(scratch, flaw, reason):
    folder = build_plugin(scratch, flaw).parent
    assert scratch.serve("--plugin-dir", folder).tools() == scratch.serve().tools()
    assert re.search(f"^fixture +not loaded: .*{reason}", scratch.run(KERF, "plugins", "--plugin-dir", folder).stdout,
                     re.M)


def test_the_policy_holds_for_a_strangers_tool(scratch):
    scratch.write("root/note", "inside")
    scratch.write("secret", "outside")
    options = ["--plugin-dir", build_plugin(scratch).parent, "--root", "root", "--tools", "basic"]
    assert scratch.serve(*options).ok("peek").text == "inside"
    assert "may use only" in scratch.serve(*options, "--peek-at", "../secret").refused("peek")


def test_an_unruly_tool_harms_no_other_call(scratch):
    scratch.write("a", "a\n")
    kerf = scratch.serve("--plugin-dir", build_plugin(scratch, source="unruly.cpp").parent)
    calls = {how: (kerf.start("unruly", how=how), kerf.start("view", path="a", full=True))
             for how in ("print", "exception", "integer", "bytes", "flood")}
    assert {kerf.finish(view).text for _, view in calls.values()} == {"1:ed|a"}
    replies = {how: kerf.finish(call) for how, (call, _) in calls.items()}
    assert replies["print"].text == "printed" and replies["bytes"].text == "a\ufffd\ufffd"
    assert replies["exception"].failed and "thrown across" in replies["exception"].text and replies["integer"].failed
    assert len(replies["flood"].text) <= 40000 and "[cut at the limit" in replies["flood"].text


@pytest.mark.parametrize("missing", BUNDLED)
def test_any_plugin_can_be_missing(scratch, missing):
    scratch.write("a", "one\n")
    everything = set(scratch.serve("--tools", "all").tools())
    kerf = scratch.serve("--tools", "all", "--disable", missing, "--log-level", "off")
    tools = kerf.tools()
    for gone in everything - set(tools):
        assert f"`{gone}`" not in json.dumps(tools)
    assert "one" in kerf.ok(next(name for name in ("view", "read", "shell") if name in tools),
                            **{"path": "a"} if {"view", "read"} & set(tools) else {"command": "cat a"}).text
    assert re.search(f"^{missing} +not loaded: it is disabled",
                     scratch.run(KERF, "plugins", "--disable", missing).stdout, re.M)
