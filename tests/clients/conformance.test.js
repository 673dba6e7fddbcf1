// The official conformance suite's scenarios for all that kerf offers.
import assert from 'node:assert/strict';
import {execFile} from 'node:child_process';
import {mkdtemp, rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {after, before, describe, test} from 'node:test';
import {fileURLToPath} from 'node:url';

import {build, serveHttp} from './server.js';

const inBothEras = [
  'tools-list', 'resources-list', 'dns-rebinding-protection', 'server-sse-multiple-streams',
  'tools-call-simple-text', 'tools-call-image', 'tools-call-audio', 'tools-call-embedded-resource',
  'tools-call-mixed-content', 'tools-call-error', 'tools-call-with-progress', 'json-schema-2020-12',
  'resources-read-text', 'resources-read-binary',
];
const scenarios = {
  '2025-11-25': [
    ...inBothEras, 'server-initialize', 'ping', 'server-session-lifecycle', 'resources-subscribe',
    'resources-unsubscribe',
  ],
  '2026-07-28': [
    ...inBothEras, 'http-header-validation', 'sep-2164-resource-not-found',
    'input-required-result-unsupported-methods', 'server-stateless', 'caching',
  ],
};

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

describe('conformance', {concurrency: 2}, () => {
  let home, server;
  before(async () => {
    home = await mkdtemp(join(tmpdir(), 'kerf-'));
    server = await serveHttp(['--plugin-dir', join(build, 'tests/plugins/conformance')], {cwd: home, env: {HOME: home}});
  });
  after(async () => {
    await server.stop();
    await rm(home, {recursive: true});
  });

  const run = (era, scenario) => new Promise((resolve) => execFile(process.execPath, [
    '--import', beside('glob-sync.js'), beside('node_modules/@modelcontextprotocol/conformance/dist/index.js'),
    'server', '--url', server.url.href, '--spec-version', era, '--scenario', scenario,
    '--expected-failures', beside('conformance-exceptions.yaml'),
  ], {cwd: home}, (failure, output, errors) => resolve({failure, report: output + errors})));

  for (const [era, names] of Object.entries(scenarios)) {
    for (const scenario of names) {
      test(`${scenario}, ${era}`, async () => {
        const {failure, report} = await run(era, scenario);
        assert.ok(!failure, report);
        assert.match(report, /Passed: [1-9]/);
      });
    }
  }
});
