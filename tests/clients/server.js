// The kerf under test.
import assert from 'node:assert/strict';
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {join} from 'node:path';
import {createInterface} from 'node:readline';
import {fileURLToPath} from 'node:url';

export const build = process.env.KERF_BUILD ?? fileURLToPath(new URL('../../build/release', import.meta.url));
export const kerf = join(build, 'bin/kerf');

/** Starts a server on a free port of loopback. `stop` ends it, and fails unless it exits cleanly. */
export async function serveHttp(options, {cwd, env}) {
  const server = spawn(kerf, ['mcp', '--bind', '127.0.0.1:0', ...options], {
    cwd, env: {PATH: process.env.PATH, ...env}, stdio: ['ignore', 'ignore', 'pipe'],
  });
  const closed = once(server, 'close');
  let log = '';
  const url = await new Promise((resolve, reject) => {
    createInterface(server.stderr).on('line', (line) => {
      log += `${line}\n`;
      const found = /http:\S+/.exec(line);
      if (found) resolve(new URL(found[0]));
    }).on('close', () => reject(new Error(`kerf did not start: ${log}`)));
  });
  const stop = async () => {
    server.kill();
    assert.deepEqual(await closed, [0, null], log);
  };
  return {url, stop};
}
