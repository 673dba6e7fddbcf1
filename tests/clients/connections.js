// Each official client, in each era that it speaks, over each transport.
import assert from 'node:assert/strict';
import {mkdir, mkdtemp, rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {test} from 'node:test';

import {Client as Client2, StreamableHTTPClientTransport as Http2} from '@modelcontextprotocol/client';
import {StdioClientTransport as Stdio2} from '@modelcontextprotocol/client/stdio';
import {Client as Client1} from '@modelcontextprotocol/sdk/client/index.js';
import {StdioClientTransport as Stdio1} from '@modelcontextprotocol/sdk/client/stdio.js';
import {StreamableHTTPClientTransport as Http1} from '@modelcontextprotocol/sdk/client/streamableHttp.js';

import {kerf, serveHttp} from './server.js';

const clients = [
  {name: 'sdk 1.x', era: '2025-11-25', Client: Client1, Stdio: Stdio1, Http: Http1},
  {name: 'client 2.x', era: '2025-11-25', Client: Client2, Stdio: Stdio2, Http: Http2},
  {
    name: 'client 2.x', era: '2026-07-28', Client: Client2, Stdio: Stdio2, Http: Http2,
    options: {versionNegotiation: {mode: {pin: '2026-07-28'}}},
  },
];

// Each gives the client's transport to a new server, and a way to stop what closing the client does not.
const transports = {
  stdio: async ({Stdio}, {work, home}) => ({
    transport: new Stdio({command: kerf, args: ['mcp'], cwd: work, env: {HOME: home}}),
    stop: async () => {},
  }),
  http: async ({Http}, {work, home}) => {
    const {url, stop} = await serveHttp([], {cwd: work, env: {HOME: home, KERF_TOKEN: 'for-the-tests'}});
    return {transport: new Http(url, {requestInit: {headers: {Authorization: 'Bearer for-the-tests'}}}), stop};
  },
};

/** The text of a call that has to succeed. */
async function textOf(client, name, args) {
  const result = await client.callTool({name, arguments: args});
  const text = result.content.filter((block) => block.type === 'text').map((block) => block.text).join('\n');
  assert.ok(!result.isError, text);
  return text;
}

async function connected(kind, open, body) {
  const home = await mkdtemp(join(tmpdir(), 'kerf-'));
  const work = join(home, 'work');
  await mkdir(work);
  const {transport, stop} = await open(kind, {work, home});
  const client = new kind.Client({name: 'kerf-tests', version: '1'}, kind.options);
  try {
    await client.connect(transport);
    await body({client, era: kind.era, work, call: (name, args) => textOf(client, name, args)});
  } finally {
    await client.close();
    await stop();
    await rm(home, {recursive: true});
  }
}

/** Declares one test for every connection. `body` gets {client, era, work, call}. */
export function testEachConnection(title, body) {
  for (const kind of clients) {
    for (const [transport, open] of Object.entries(transports)) {
      test(`${title}: ${kind.name}, ${kind.era}, ${transport}`, () => connected(kind, open, body));
    }
  }
}
