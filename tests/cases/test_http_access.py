"""Who is served. The rule for peers on other machines is tested in unit/http."""
import pytest

from client import KERF

TOKEN = "a-secret-of-this-test"


def status(server, **headers):
    return server.client(**headers).post("tools/list").status


def test_hosts_and_origins(scratch):
    server = scratch.serve_http("--allow-host", "Kerf.example", "--allow-origin", "https://app.example:443/")
    for host in "localhost:1", "127.0.0.1", "[::1]:80", "kerf.EXAMPLE:8443":
        assert status(server, Host=host) == 200
    for host in None, "other.example", "localhost.other.example", "127.0.0.1.example", "localhost\r\nHost: a.example":
        assert status(server, Host=host) == 403
    for origin in "http://localhost:5173", "https://[::1]", "https://app.example":
        assert status(server, Origin=origin) == 200
    for origin in "", "null", "http://app.example", "https://app.example:444", "http://localhost@other.example":
        assert status(server, Origin=origin) == 403


@pytest.mark.parametrize("source", ["file", "environment"])
def test_the_token_is_needed_and_stays_secret(scratch, source):
    (scratch.home / "token").write_text(TOKEN + "\n")
    options, env = (["--token-file", "~/token"], {}) if source == "file" else ([], {"KERF_TOKEN": TOKEN})
    server = scratch.serve_http("--log-level", "debug", *options, env=env)
    for wrong in None, "Bearer", TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN * 2}":
        assert status(server, Authorization=wrong) == 401
    stranger = server.client()
    assert stranger.exchange(stranger.raw("GET")).getheader("WWW-Authenticate").startswith("Bearer")
    assert status(server, Authorization=f"bearer {TOKEN}", Host="any.example") == 200
    assert status(server, Authorization=f"Bearer {TOKEN}", Origin="https://other.example") == 403

    kerf = server.client(Authorization=f"Bearer {TOKEN}")
    seen = kerf.call("shell", command="env; tr '\\0' '\\n' < /proc/$PPID/environ").text
    assert "HOME=" in seen and TOKEN not in seen
    assert "shell" in server.log and TOKEN not in server.log


def test_a_token_file_as_notepad_saves_it(scratch):
    server = scratch.serve_http("--token-file", scratch.write("token", f"\ufeff{TOKEN}\r\n"))
    assert (status(server), status(server, Authorization=f"Bearer {TOKEN}")) == (401, 200)


def test_on_stdio_too_the_token_leaves_the_environment(scratch):
    seen = scratch.serve(env={"KERF_TOKEN": TOKEN}).ok("shell", command="tr '\\0' '\\n' < /proc/$PPID/environ").text
    assert "HOME=" in seen and TOKEN not in seen


def test_cors(scratch):
    server = scratch.serve_http("--allow-origin", "https://app.example", env={"KERF_TOKEN": TOKEN})
    page = server.client(Origin="https://app.example")
    preflight = page.exchange(page.raw("OPTIONS", Access_Control_Request_Method="POST"))
    assert (preflight.status, preflight.getheader("Access-Control-Allow-Origin")) == (204, "https://app.example")
    assert "Authorization" in preflight.getheader("Access-Control-Allow-Headers")

    for authorization, expected in (None, 401), (f"Bearer {TOKEN}", 200):
        response = page.post("tools/list", Authorization=authorization)
        assert (response.status, response.getheader("Access-Control-Allow-Origin")) == (expected, "https://app.example")
        assert "Mcp-Session-Id" in response.getheader("Access-Control-Expose-Headers")
    refused = page.exchange(page.raw("OPTIONS", Access_Control_Request_Method="POST", Origin="https://other.example"))
    assert (refused.status, refused.getheader("Access-Control-Allow-Origin")) == (403, None)


@pytest.mark.parametrize("option, value", [
    ("--token-file", "absent"), ("--token-file", "blank"), ("--token-file", "."), ("--token-file", ""),
    ("--allow-host", "http://a.example"), ("--allow-origin", "a.example"), ("--allow-origin", "https://a.example/b"),
])
def test_a_bad_option_stops_the_start(scratch, option, value):
    scratch.write("blank", " \n")
    run = scratch.run(KERF, "mcp", "--bind", "127.0.0.1:0", option, value)
    assert run.returncode != 0 and run.stderr.count("\n") == 1 and option in run.stderr
