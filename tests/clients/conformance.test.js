// The official conformance suite's scenarios for all that kerf offers.
import assert from 'node:assert/strict';
import {execFile} from 'node:child_process';
import {mkdtemp, readdir, readFile, rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {test} from 'node:test';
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

const inapplicable = {
  // No tool of kerf's needs a capability of the client, so it never has one to miss.
  'server-stateless': ['sep-2575-server-rejects-undeclared-capability', 'sep-2575-missing-capability-http-400'],
  // The check calls prompts/list, though kerf declares no prompts.
  'caching': ['sep-2549-prompts-list-caching-hints'],
};

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/**
 * The suite takes longer to start than to run, so all of an era's scenarios run at once. Those for features that kerf
 * does not offer fail, so its exit status says nothing: the verdicts are in the files that it writes to `results`.
 */
function runSuite(url, era, results) {
  return new Promise((resolve) => execFile(process.execPath, [
    '--import', beside('glob-sync.js'), beside('node_modules/@modelcontextprotocol/conformance/dist/index.js'),
    'server', '--url', url.href, '--spec-version', era, '--suite', 'all', '--output-dir', results,
  ], {maxBuffer: Infinity}, (failure, output, errors) => resolve(errors)));
}

for (const [era, names] of Object.entries(scenarios)) {
  test(`conformance, ${era}`, async (context) => {
    const home = await mkdtemp(join(tmpdir(), 'kerf-'));
    context.after(() => rm(home, {recursive: true}));
    const {url, stop} = await serveHttp(['--plugin-dir', join(build, 'tests/plugins/conformance')],
        {cwd: home, env: {HOME: home}});
    const errors = await runSuite(url, era, home);
    await stop();

    const folders = await readdir(home);
    for (const scenario of names) {
      await context.test(scenario, async () => {
        const folder = folders.find((name) => new RegExp(`^server-${scenario}-\\d{4}-`).test(name));
        assert.ok(folder, `It did not run. ${errors}`);
        const checks = JSON.parse(await readFile(join(home, folder, 'checks.json'), 'utf8'));
        const failed = checks.filter((check) => check.status === 'FAILURE');
        assert.deepEqual(failed.map((check) => check.id), inapplicable[scenario] ?? [], JSON.stringify(failed, null, 2));
        assert.ok(checks.some((check) => check.status === 'SUCCESS'));
      });
    }
  });
}
