"""Commands that outlast their call, and how they end."""
import os
import signal

import pytest

from processes import is_running, job_in, pid_in, soon

UNTIL_TOLD = "until test -e go; do sleep 0.02; done"
UPDATED = "notifications/resources/updated"
TAG = "io.modelcontextprotocol/subscriptionId"


def hasty(scratch, **settings):
    return scratch.serve("--shell-wait", "0", **settings)


def test_the_end_is_told_three_ways(scratch):
    kerf = hasty(scratch)
    command = f"echo early; {UNTIL_TOLD}; echo late >&2; exit 4"
    reply = kerf.ok("shell", command=command)
    job = job_in(reply.text)
    assert [block["uri"] for block in reply.blocks if block["type"] == "resource_link"] == [job]
    assert [resource["uri"] for resource in kerf.request("resources/list")["result"]["resources"]] == [job]
    assert job in kerf.refused("shell", command=command)
    if "early" not in reply.text:
        soon(lambda: "early" in kerf.ok("job", action="wait", id=job, timeout=0).text)

    scratch.write("go", "")
    assert kerf.notification(UPDATED) == {"uri": job}
    assert f"{job} ended with exit code 4" in kerf.refused("view", path="missing")
    waited = kerf.ok("job", action="wait", id=job.rpartition("/")[2])
    assert "exit code 4" in waited.body and waited.body.endswith("s\nstderr:\nlate\n") and not waited.hints
    text = kerf.request("resources/read", uri=job)["result"]["contents"][0]["text"]
    assert "exit code 4" in text and text.endswith("early\nstderr:\nlate\n")
    assert kerf.request("resources/subscribe", uri=job)["result"] == {}
    assert kerf.notification(UPDATED) == {"uri": job}


def test_a_modern_client_hears_only_what_it_listens_for(scratch):
    kerf = hasty(scratch, era="2026-07-28")
    wanted, other = (job_in(kerf.ok("shell", command=f"{UNTIL_TOLD} # {n}").text) for n in range(2))
    asked = {"resourceSubscriptions": [wanted], "toolsListChanged": True}
    listens = [kerf.send("subscriptions/listen", notifications=asked) for _ in range(2)]
    for listen in listens:
        assert kerf.notification("notifications/subscriptions/acknowledged") == {
            "notifications": {"resourceSubscriptions": [wanted]}, "_meta": {TAG: listen}}
    kerf.notify("notifications/cancelled", requestId=listens[1])
    kerf.request("tools/list")
    scratch.write("go", "")
    assert kerf.notification(UPDATED) == {"uri": wanted, "_meta": {TAG: listens[0]}}
    kerf.ok("job", action="wait", id=other)
    kerf.process.stdin.close()
    assert kerf.response(listens[0])["result"]["_meta"][TAG] == listens[0]
    assert kerf.notification("notifications/cancelled")["requestId"] == listens[0]
    assert kerf.notifications == [] and not kerf.answered(listens[1])


@pytest.mark.parametrize("era, code", [("2025-03-26", -32002), ("2026-07-28", -32602)])
def test_eras_differ_in_links_and_missing_resources(scratch, era, code):
    kerf = hasty(scratch, era=era)
    assert len(kerf.ok("shell", command="sleep 300").blocks) == (2 if kerf.modern else 1)
    error = kerf.request("resources/read", uri="kerf://jobs/none")["error"]
    assert (error["code"], error["data"]) == (code, {"uri": "kerf://jobs/none"})


def test_progress_comes_while_waiting(scratch, kerf):
    call = kerf.send("tools/call", name="shell", arguments={"command": UNTIL_TOLD}, _meta={"progressToken": "p"})
    first, second = (kerf.notification("notifications/progress") for _ in range(2))
    assert first["progressToken"] == "p" and first["progress"] < second["progress"]
    scratch.write("go", "")
    assert not kerf.finish(call).failed


def test_kill_lets_a_command_clean_up_and_reaches_other_groups(scratch):
    kerf = hasty(scratch)
    command = "trap 'touch cleaned; exit 9' TERM; timeout 300 sh -c 'trap \"\" TERM; echo $$ > pid; sleep 300' & wait"
    job = job_in(kerf.ok("shell", command=command).text)
    stubborn = pid_in(scratch.work / "pid")
    assert "exit code 9" in kerf.ok("job", action="kill", id=job).body
    assert "cleaned" in scratch.files()
    soon(lambda: not is_running(stubborn))


def test_cancelling_a_call_kills_its_command_and_cancelling_a_wait_does_not(scratch, kerf):
    call = kerf.start("shell", command="sleep 300 & echo $! > pid; wait")
    pid = pid_in(scratch.work / "pid")
    kerf.notify("notifications/cancelled", requestId=call)
    soon(lambda: not is_running(pid))

    kerf = hasty(scratch)
    job = job_in(kerf.ok("shell", command="sleep 300").text)
    kerf.notify("notifications/cancelled", requestId=kerf.start("job", action="wait", id=job))
    assert "running" in kerf.ok("job", action="wait", id=job, timeout=0).text


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_the_server(scratch, ending):
    kerf = hasty(scratch)
    kerf.ok("shell", command="trap '' TERM HUP IO; sleep 300 & echo $! > running; wait")
    kerf.ok("shell", command="sleep 300 >/dev/null 2>&1 & echo $! > left")
    pids = [pid_in(scratch.work / name) for name in ("running", "left")]
    assert all(map(is_running, pids))
    if ending:
        kerf.process.send_signal(ending)
    assert kerf.close() == (-ending if ending == signal.SIGKILL else 0)
    soon(lambda: not any(map(is_running, pids)))


def test_running_commands_are_limited_and_starve_nothing(scratch):
    kerf = scratch.serve("--shell-wait", "300")
    calls = [kerf.start("shell", command=f"touch {n}; exec sleep 300") for n in range(64)]
    soon(lambda: len(scratch.files()) == 64)
    assert "64" in kerf.refused("shell", command="touch more")
    assert "more" not in kerf.ok("view", path=".").text
    for call in calls:
        kerf.notify("notifications/cancelled", requestId=call)
    soon(lambda: kerf.ok("job", action="list").text == "[no jobs]")


def test_finished_jobs_are_bounded_and_leave_nothing_open(scratch):
    kerf = scratch.serve("--max-reply", "2000")
    kerf.ok("shell", command="true")
    descriptors = len(os.listdir(f"/proc/{kerf.process.pid}/fd"))
    jobs = [job_in(kerf.ok("shell", command="seq 999").text) for _ in range(70)]
    assert len(kerf.request("resources/list")["result"]["resources"]) == 64 and kerf.notifications == []
    assert "no job" in kerf.refused("job", action="read", id=jobs[0])
    assert kerf.ok("job", action="read", id=jobs[-1], offset=998).text == "999\n"
    assert len(os.listdir(f"/proc/{kerf.process.pid}/fd")) == descriptors
