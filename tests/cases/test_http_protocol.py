"""Statuses, headers and framing on HTTP."""
import base64
import json

import pytest

from client import KERF
from http_client import LEGACY, MODERN, events, messages, response_on

VIEW = {"name": "view", "arguments": {"path": "f"}}


@pytest.fixture
def server(scratch):
    scratch.write("f", "a\n")
    return scratch.serve_http()


def fault(response):
    return response.status, json.load(response)["error"]["code"]


def text_of(response):
    return messages(response)[-1]["result"]["content"][0]["text"]


def test_modern_faults_in_their_order(server):
    kerf = server.client()
    version = "io.modelcontextprotocol/protocolVersion"
    assert fault(kerf.exchange(kerf.raw("POST", b"{nope"))) == (400, -32700)
    assert fault(kerf.exchange(kerf.raw("POST", b"[]"))) == (400, -32600)
    assert fault(kerf.exchange(kerf.raw("POST", b'{"jsonrpc":"2.0","id":1,"method":"tools/list"}'))) == (400, -32602)
    assert fault(kerf.post("tools/list", {"_meta": {version: "2030-01-01"}})) == (400, -32020)
    assert fault(kerf.post("tools/list", MCP_Protocol_Version=None)) == (400, -32020)
    assert fault(kerf.post("x", {"_meta": {version: "9"}}, MCP_Protocol_Version="9", Mcp_Method=None)) == (400, -32022)
    assert fault(kerf.post("no/such", Mcp_Method="NO/SUCH")) == (400, -32020)
    for method in "no/such", "ping", "initialize":
        assert fault(kerf.post(method)) == (404, -32601)
    assert fault(kerf.post("tools/call", {"name": "absent"})) == (200, -32602)
    assert fault(kerf.post("resources/read", {"uri": "kerf://jobs/0"})) == (200, -32602)
    assert [kerf.exchange(kerf.raw(verb)).status for verb in ("GET", "DELETE", "PUT")] == [405] * 3
    assert kerf.post("tools/list", Mcp_Session_Id="ignored").status == 200


def test_the_name_header(server):
    kerf = server.client()
    encoded = base64.b64encode(b"view").decode()
    for name in " view ", f"=?base64?{encoded}?=":
        assert text_of(kerf.post("tools/call", VIEW, Mcp_Name=name)) == "1:ed|a"
    for name in None, "View", encoded, f"=?base64?{encoded.rstrip('=')}?=", "view\r\nMcp-Name: shell":
        assert fault(kerf.post("tools/call", VIEW, Mcp_Name=name)) == (400, -32020)


def test_legacy_statuses(server):
    kerf = server.client(LEGACY)
    kerf.notify("notifications/initialized")
    assert kerf.exchange(kerf.raw("POST", b'{"jsonrpc":"2.0","id":5,"result":{}}')).status == 202
    assert kerf.post("ping", MCP_Protocol_Version=None).status == 200
    assert kerf.post("ping", MCP_Protocol_Version="1999-01-01").status == 400
    assert kerf.post("ping", Mcp_Session_Id=None).status == 400
    assert kerf.post("ping", Mcp_Session_Id="unknown").status == 404
    assert kerf.post("ping", target="/other").status == 404
    assert fault(kerf.post("no/such")) == (200, -32601)
    failed = kerf.post("initialize")
    assert (failed.getheader("Mcp-Session-Id"), fault(failed)) == (None, (200, -32602))


def test_batches_only_in_their_revision(server):
    def batch(kerf, size):
        pings = [{"jsonrpc": "2.0", "id": number, "method": "ping"} for number in range(size)]
        return kerf.exchange(kerf.raw("POST", json.dumps(pings).encode()))

    assert [reply["id"] for reply in json.load(batch(server.client("2025-03-26"), 3))] == [0, 1, 2]
    assert fault(batch(server.client("2025-03-26"), 101)) == (400, -32600)
    assert fault(batch(server.client(LEGACY), 3)) == (400, -32600)


def test_pipelined_requests_are_answered_in_order(server):
    kerf = server.client()
    requests = [kerf.raw_request("tools/call", VIEW) for _ in range(200)]
    requests.append(kerf.raw_request("tools/call", VIEW, Connection="close"))
    replies = server.connect(b"\r\n".join(requests)).makefile("rb").read().split(b"HTTP/1.1 200 OK")[1:]
    assert [json.loads(reply.partition(b"\r\n\r\n")[2])["id"] for reply in replies] == list(range(1, 202))


def test_a_chunked_body_after_100_continue(server):
    head, gap, body = server.client().raw_request(
        "tools/call", VIEW, Content_Length=None, Transfer_Encoding="chunked", Expect="100-continue"
    ).partition(b"\r\n\r\n")
    connection = server.connect(head + gap)
    assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    connection.sendall(b"".join(b"1\r\n%c\r\n" % byte for byte in body) + b"0\r\nMcp-Name: late\r\n\r\n")
    assert text_of(response_on(connection)) == "1:ed|a"


def test_a_proxy_that_speaks_http_1_0_gets_a_stream_without_chunks(server):
    kerf = server.client()
    request = kerf.raw_request("subscriptions/listen", {"notifications": {}})
    stream = kerf.exchange(request.replace(b"HTTP/1.1", b"HTTP/1.0"))
    assert (stream.chunked, stream.getheader("X-Accel-Buffering")) == (False, "no")
    assert next(events(stream))["method"] == "notifications/subscriptions/acknowledged"


@pytest.mark.parametrize("era", [LEGACY, MODERN])
def test_progress_comes_on_the_requests_own_stream(scratch, era):
    kerf = scratch.serve_http("--plugin-dir", KERF.parents[1] / "tests/plugins/conformance").client(era)
    call = {"name": "test_tool_with_progress", "_meta": {"progressToken": 7}}
    *progress, last = messages(kerf.post("tools/call", call))
    assert [message["params"]["progress"] for message in progress] == [0, 50, 100] and "result" in last
    assert "result" in json.load(kerf.post("tools/call", call, Accept="application/json"))


def test_a_large_request(scratch, server):
    content = "line\n" * 400_000
    server.client().ok("text_editor", command="create", path="large", content=content)
    assert scratch.read("large").decode() == content


def test_bind_takes_a_name(scratch):
    server = scratch.serve_http(bind="localhost:0")
    assert server.url.startswith("http://localhost:") and "warning" not in server.log
    assert "view" in server.client().tools()


def test_a_bad_bind_is_one_line(scratch, server):
    for address in "", "8080", "127.0.0.1", "127.0.0.1:65536", "::1:80", "%s:%d" % server.address:
        run = scratch.run(KERF, "mcp", "--bind", address)
        assert run.returncode != 0 and run.stderr.count("\n") == 1 and "--bind" in run.stderr
