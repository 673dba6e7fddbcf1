import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {mkdtemp, readFile, rm} from 'node:fs/promises';
import {join} from 'node:path';
import {test} from 'node:test';
import {fileURLToPath} from 'node:url';

import {Client} from '@modelcontextprotocol/client';
import {StdioClientTransport} from '@modelcontextprotocol/client/stdio';

import {build, kerf} from './server.js';

const project = fileURLToPath(new URL('../..', import.meta.url));

test('a client builds kerf through shell, across the hand-off', async (context) => {
  // Beside the release build and with its flags, so that ccache has most of the work done.
  const fresh = await mkdtemp(join(project, 'build/by-client-'));
  context.after(() => rm(fresh, {recursive: true}));
  const strict = /WARNING_AS_ERROR:\w+=(.*)/.exec(await readFile(join(build, 'CMakeCache.txt'), 'utf8'))[1];

  const client = new Client({name: 'kerf-tests', version: '1'});
  context.after(() => client.close());
  await client.connect(new StdioClientTransport({
    command: kerf,
    args: ['mcp', '--shell-wait', '0.2', '--state-dir', 'none'],
    cwd: project,
    env: {...process.env, FRESH: fresh, KERF_STRICT: process.env.KERF_STRICT ?? strict},
  }));

  const command = 'cmake --preset release -B "$FRESH" && cmake --build "$FRESH" --target kerf --parallel 2';
  const started = await client.callTool({name: 'shell', arguments: {command}});
  const id = started.content.find((block) => block.type === 'resource_link').uri;
  let status;
  do {
    status = (await client.callTool({name: 'job', arguments: {action: 'wait', id, timeout: 20}})).content[0].text;
  } while (status.startsWith(`${id}: running`));

  assert.ok(status.startsWith(`${id}: exit code 0`), status);
  assert.match((await client.readResource({uri: id})).contents[0].text, /Linking CXX executable bin\/kerf/);
  assert.match(execFileSync(join(fresh, 'bin/kerf'), ['--version'], {encoding: 'utf8'}), /^kerf \d/);
});
