// The conformance suite imports fs.globSync, which came with Node 22, and never calls it to test a server.
// This module registers itself as a resolve hook, and stands in for `fs`.
import {register} from 'node:module';
import {isMainThread} from 'node:worker_threads';

export * from 'node:fs';
export {default} from 'node:fs';

export function globSync() {
  throw new Error('globSync needs Node 22');
}

export function resolve(specifier, context, next) {
  return specifier === 'fs' ? {url: import.meta.url, shortCircuit: true} : next(specifier, context);
}

if (isMainThread) register(import.meta.url);
