/** The real agents, with the server that they are given at launch. */
import { expect } from 'vitest';
import { approve } from '../rig/drive.ts';
import { test } from '../rig/test.ts';
import { serverLeaves } from './client.ts';

test.for(['codex', 'gemini', 'opencode'])(
  '%s starts with the instructions and the tools, which know its session and outlast an idle spell',
  async (name, { rig, agent }) => {
    const model = await agent(name);
    if (name === 'gemini') await rig.ok('agents', 'install', 'gemini');
    model.script({ say: 'Hello.' }, { mcp: 'list_sessions' }, { say: 'Listed.' });
    const id = await rig.launch(name, 'Say hello');
    const { pid } = await rig.waitForState(id, 'done');
    expect(model.lastBody).toMatch(/skills tool has a short page|short page on it with the skills tool/);
    await serverLeaves(pid);
    await rig.ok('send', id, 'List the sessions');
    if (name === 'gemini') await approve(rig, id);
    await rig.waitForText(id, 'Listed.');
    expect(model.requests.at(-1).results.join()).toContain(`Yours is ${id}.`);
  },
);

test('Claude Code hears of the skills at its start, after a clear and after a compaction', async ({
  rig,
  agent,
}) => {
  const model = await agent('claude');
  const introductions = () => model.lastBody.split('runs their coding agents with Muster').length - 1;
  model.script(
    { mcp: 'skills', load: true },
    { mcp: 'skills', input: { name: 'delegate' } },
    { say: 'Read.' },
  );
  const id = await rig.launch('claude', 'Read the page');
  await serverLeaves((await rig.waitForState(id, 'permission')).pid);
  await approve(rig, id);
  await rig.waitForState(id, 'done');
  expect(model.requests.at(-1).results.join()).toContain('# Delegating a task');
  expect(introductions()).toBe(1);

  for (const command of ['/clear', '/compact']) {
    if (command === '/compact') model.script({ say: '<summary>We talked.</summary>' });
    await rig.ok('send', id, command);
    if (command === '/compact') await rig.waitForText(id, 'Compacted');
    model.script({ say: `After ${command}.` });
    expect(await rig.ok('send', id, 'Go on', '--wait')).toBe(`After ${command}.`);
    expect(model.lastBody).not.toContain('Read the page');
    expect(introductions()).toBe(1);
  }
  expect(model.lastBody).toContain('We talked.');
});
