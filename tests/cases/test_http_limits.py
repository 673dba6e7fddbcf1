"""Bad clients meet a limit and a status, while others are served."""
import json

import pytest

from http_client import LEGACY, response_on
from processes import soon

MIB = 1 << 20
FEW_DESCRIPTORS = ["prlimit", "--nofile=128"]  # for 96 connections, of which 72 may be streams


@pytest.fixture
def server(scratch):
    return scratch.serve_http()


def test_oversized_and_malformed_requests(server):
    kerf = server.client()
    chunk = b"100000\r\n" + bytes(MIB) + b"\r\n"
    for request, status in [
        (kerf.raw("POST", Padding="x" * 17000), 431),
        (kerf.raw("POST", **{f"Header{number}": "x" for number in range(3000)}), 431),
        (kerf.raw("POST", target="/" + "x" * MIB), 431),
        (kerf.raw("POST", Content_Length=32 * MIB + 1), 413),
        (kerf.raw("POST", bytes(33 * MIB)), 413),
        (kerf.raw("POST", chunk * 33, Content_Length=None, Transfer_Encoding="chunked"), 413),
        (kerf.raw("POST", b"0\r\n\r\n", Transfer_Encoding="chunked"), 400),
        (kerf.raw("POST", Content_Length=None, Transfer_Encoding="gzip"), 400),
        (kerf.raw("POST", Content_Length=-1), 400),
        (b"hello\r\n\r\n", 400),
    ]:
        response = kerf.exchange(request)
        assert (response.status, response.getheader("Connection")) == (status, "close"), request[:200]
        assert json.load(response)["error"]["message"]
    assert kerf.post("tools/list", Padding="x" * 15000).status == 200


def test_half_sent_requests_time_out(server):
    kerf = server.client()
    request = kerf.raw_request("tools/list")
    silent, *half_sent = [server.connect(part) for part in (b"", request[:30], request[:-5])]
    assert "view" in kerf.tools()
    assert [response_on(connection).status for connection in half_sent] == [408, 408]
    assert silent.recv(1) == b""


def test_half_sent_requests_give_way_at_the_limit_of_connections(scratch):
    server = scratch.serve_http(launcher=FEW_DESCRIPTORS)
    scratch.write("f", "a\n")
    flood = [server.connect(b"POST /mcp HTTP/1.1\r\n") for _ in range(300)]
    assert server.client().ok("view", path="f").text == "1:ed|a"
    assert response_on(flood[0]).status == 503


@pytest.mark.parametrize("era", [LEGACY, "2026-07-28"])
def test_streams_leave_room_for_calls(scratch, era):
    kerf = scratch.serve_http(launcher=FEW_DESCRIPTORS).client(era)
    streams = [kerf.listen() for _ in range(80)]
    assert [stream.status for stream in streams] == [200] * 72 + [503] * 8
    assert streams[-1].getheader("Retry-After") and "view" in kerf.tools()
    streams[0].close()
    soon(lambda: kerf.listen().status == 200)


def test_large_bodies_share_one_limit(server):
    kerf = server.client()
    hoarders = [server.connect(kerf.raw("POST", bytes(31 * MIB), Content_Length=32 * MIB)) for _ in range(4)]
    large = {"padding": "x" * (12 * MIB)}
    soon(lambda: kerf.post("tools/list", large).status == 503)
    assert "view" in kerf.tools()
    for connection in hoarders:
        connection.close()
    soon(lambda: kerf.post("tools/list", large).status == 200)


def test_readers_that_never_read_are_dropped_first(scratch):
    scratch.write("f", ("x" * 999 + "\n") * 16000)
    server = scratch.serve_http("--max-reply", str(20 * MIB))
    kerf = server.client()
    stalled = [kerf.post("tools/call", {"name": "view", "arguments": {"path": "f"}}) for _ in range(18)]
    assert len(stalled[-1].read(20 * MIB)) == int(stalled[-1].getheader("Content-Length"))
    assert len(stalled[0].read(20 * MIB)) < int(stalled[0].getheader("Content-Length"))


def test_at_most_1000_sessions(server):
    kerf = server.client()
    handle = json.loads(kerf.ok("workdir", path=".").body)["session"]
    first, *_ = [server.client(LEGACY) for _ in range(999)]
    assert first.post("initialize", {"protocolVersion": LEGACY}).status == 503
    assert "1,000" in kerf.refused("workdir", path=".")
    assert first.ok("workdir").text and kerf.ok("workdir", session=handle).text
    first.exchange(first.raw("DELETE"))
    assert "view" in server.client(LEGACY).tools()
