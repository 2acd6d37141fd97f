import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import { approve } from '../rig/drive.ts';
import { test } from '../rig/test.ts';
import { addScriptAgents, configure } from '../tasks/support.ts';
import { openClient, untrustedPart } from './client.ts';

test('Claude Code calls run_task, Codex does the work in the sandbox, and task apply brings it in', async ({
  rig,
  agent,
}) => {
  const [claude, codex] = [await agent('claude'), await agent('codex')];
  Checkout.create(rig).write({ 'draft.txt': 'not committed\n' });
  configure(rig);
  const secret = rig.write(join(rig.userHome, 'diary'), 'private\n');
  codex.script({ run: `cat draft.txt ${secret} > copy.txt`, unasked: true }, { say: 'I copied the draft.' });
  const input = { target: 'other', prompt: 'Copy draft.txt' };
  claude.script({ mcp: 'run_task', load: true }, { mcp: 'run_task', input }, { say: 'Codex is done.' });

  const session = await rig.launch('claude', 'Have Codex copy the draft');
  await approve(rig, session);
  await rig.waitForText(session, 'Codex is done.');
  const [task] = await rig.json('task', 'list');
  expect(task).toMatchObject({ agent: 'codex', session, state: 'done', tokens: { input: 2400, output: 80 } });
  expect(claude.requests.at(-1).results.at(-1)).toMatch(
    new RegExp(`<untrusted-\\w+>.*I copied the draft.*</untrusted-\\w+>.*muster task apply ${task.id}`, 's'),
  );
  expect(existsSync(join(rig.cwd, 'copy.txt'))).toBe(false);

  await rig.ok('task', 'apply', task.id);
  expect(readFileSync(join(rig.cwd, 'copy.txt'), 'utf8')).toBe('not committed\n');
});

test('a client outside Muster follows a task, reads its patch, cancels its own, and is told of a budget', async ({
  rig,
}) => {
  Checkout.create(rig);
  addScriptAgents(rig);
  configure(rig, { 'budgets.all.runs': 2 });
  const { call, refusal } = await openClient(rig);
  const factsIn = (text) => JSON.parse(text.split('\n')[0]);
  expect(JSON.parse(await call('list_targets')).targets.map(({ id }) => id)).toContain('script');

  const prompt = String.raw`printf '\t@types\342\200\256\n' >package.json; echo Apply me`;
  const { id: task } = factsIn(await call('run_task', { target: 'script', prompt, wait_seconds: 0 }));
  const result = await call('wait_task', { task });
  expect(untrustedPart(result)).toMatch(/"sensitiveFiles":\[{"path":"package.json".*Apply me/s);
  expect(result).toContain('ask the user');
  expect(untrustedPart(await call('get_task', { task, patch: true }))).toContain('\n+\t@types⟨U+202E⟩\n');

  const slow = await call('run_task', { target: 'script', prompt: 'sleep 600', wait_seconds: 0 });
  expect(slow).toContain('Call wait_task');
  expect(await refusal('run_task', { target: 'script', prompt: 'true' })).toMatch(
    /budgets.all.runs.*resets at/,
  );
  expect(await call('usage')).toContain('"setting":"budgets.all.runs"');
  const other = await openClient(rig, { session: await rig.launch('--', 'cat') });
  expect(await other.refusal('cancel_task', { task: factsIn(slow).id })).toContain('You did not start');
  expect(factsIn(await call('cancel_task', { task: factsIn(slow).id })).state).toBe('cancelled');

  rig.program('codex', 'exit 1');
  configure(rig, { 'tasks.disabled': 'script,counted' });
  const codex = await openClient(rig, { name: 'codex-mcp-client' });
  expect(await codex.refusal('run_task', { target: 'other', prompt: 'Review' })).toContain('codex');
});
