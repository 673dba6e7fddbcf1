import assert from 'node:assert/strict';
import {readFile, writeFile} from 'node:fs/promises';
import {join} from 'node:path';

import {testEachConnection} from './connections.js';

testEachConnection('view, edit and undo', async ({client, work, call}) => {
  const file = join(work, 'main.rs');
  await writeFile(file, 'fn main() {\n}\n');
  const {tools} = await client.listTools();
  assert.equal(tools.find((tool) => tool.name === 'view').annotations.readOnlyHint, true);

  assert.equal(await call('view', {path: 'main.rs'}), '1:92|fn main() {\n2:14|}');

  await call('batch_edit', {path: 'main.rs', operations: [{operation: 'insert', start: '1:92', content: '    go();'}]});
  assert.equal(await readFile(file, 'utf8'), 'fn main() {\n    go();\n}\n');

  await call('text_editor', {command: 'undo_edit', path: 'main.rs'});
  assert.equal(await readFile(file, 'utf8'), 'fn main() {\n}\n');
});

testEachConnection('a failed call is a result', async ({client}) => {
  const result = await client.callTool({name: 'view', arguments: {path: 'absent.txt'}});
  assert.equal(result.isError, true);
  assert.match(result.content[0].text, /absent\.txt/);
});
