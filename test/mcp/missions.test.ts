import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { Checkout } from '../rig/checkout.ts';
import { installScribe, Scribe } from '../rig/scribe.ts';
import { pidsOf } from '../rig/services.ts';
import { test } from '../rig/test.ts';
import { openClient, untrustedPart } from './client.ts';

const MODES = 'modes = { ask.args = ["ask"], edit.args = ["edit"], yolo.args = ["yolo"] }';

/** Two more agents: `kid` is a scribe that needs no argument, and `echo` shows the mode that it was given. */
async function setUp(rig) {
  Checkout.create(rig);
  installScribe(rig);
  const kid = new Scribe(rig, 'kid');
  await kid.listen();
  rig.program('echo-agent', 'echo "mode: $1"; exec cat');
  const manifests = readFileSync(rig.home.agents, 'utf8');
  const rules = manifests.slice(0, manifests.indexOf('[blind]')).replace('[scribe]', '');
  rig.write(
    rig.home.agents,
    `${manifests}\n[kid]\ncommand = "scribe"\nargs = ["${kid.path}"]\n${MODES}${rules}\n[echo]\ncommand = "echo-agent"\nprompt = ["{prompt}"]\n${MODES}`,
  );
  return kid;
}

const started = (text) => JSON.parse(text.split('\n')[0]);

test("a mission's question and reply survive a restart of every service", async ({ rig }) => {
  const kid = await setUp(rig);
  const parent = await openClient(rig, { session: await rig.launch('echo') });
  const stranger = await openClient(rig, { session: await rig.launch('echo') });
  const description = 'Add limits to @secrets.env';
  const { id, name, path } = started(
    await parent.call('new_workspace', { description, agent: 'kid', mission: true }),
  );
  const child = await openClient(rig, { session: id, cwd: path });
  const asChild = (...args) => rig.musterWith({ env: { MUSTER_SESSION: id } }, 'mission', ...args);
  const handover = readdirSync(path).find((file) => file.startsWith('.muster-handover'));
  expect(readFileSync(join(path, handover), 'utf8')).toContain('mission_complete');
  await kid.until(() => kid.prompts.length);
  expect(kid.prompts[0]).toContain(String.raw`to \@secrets.env`);

  const killAll = async () => {
    const before = await pidsOf(rig);
    for (const pid of Object.values(before)) process.kill(pid, 'SIGKILL');
    await rig.ok('up');
  };
  expect(await asChild('ask', 'Drop v1?', '--timeout', '0')).toMatchObject({ exitCode: 124 });
  await expect.poll(() => rig.ok('activity'), { timeout: 20_000 }).toContain('Drop v1?');
  await killAll();
  expect(await child.call('mission_ask', { text: 'Drop v1?', wait_seconds: 0 })).toMatch(/^No reply yet/);
  expect(untrustedPart(await parent.call('mission_wait'))).toBe(`${name} asks (question 1): Drop v1?`);
  for (const other of [child, stranger])
    expect(await other.refusal('mission_reply', { mission: name, text: 'Yes' })).toContain(
      'You did not start',
    );
  await parent.call('mission_reply', { mission: name, text: 'Keep it' });
  await killAll();
  expect(await asChild('ask', 'Drop v1?')).toMatchObject({ stdout: 'Keep it', exitCode: 0 });

  const asking = child.call('mission_ask', { text: 'Push?' });
  await parent.call('mission_wait');
  await rig.ok('mission', 'reply', name, 'Not yet');
  expect(await asking).toMatch(/the user's reply.*Not yet/s);
  expect(await rig.muster('mission', 'reply', name, 'Yes')).toMatchObject({ exitCode: 3 });

  kid.end();
  await rig.waitForState(id, 'done');
  expect(await parent.call('mission_wait', { wait_seconds: 0 })).toContain(`No news yet from ${name} (done)`);
  const waiting = parent.call('mission_wait');
  await child.call('mission_complete', { text: 'Two commits' });
  expect(untrustedPart(await waiting)).toBe(`${name} has completed: Two commits`);
  expect(await parent.call('mission_wait')).toBe('No mission of yours is active.');
  expect(await asChild('ask', 'More?')).toMatchObject({ exitCode: 3 });

  expect(await stranger.refusal('mission_tell', { mission: name, text: 'Go' })).toContain(
    'You did not start',
  );
  expect(await parent.refusal('mission_tell', { mission: name, text: '!ls' })).toContain('shell command');
  expect(await parent.call('mission_tell', { mission: name, text: 'Test @it' })).toMatch(/^started/);
  expect(kid.prompts.slice(1)).toEqual([
    String.raw`From the agent that started you, through Muster: Test \@it`,
  ]);
  const stopping = parent.call('mission_wait');
  await rig.ok('kill', id);
  expect(await stopping).toContain('has stopped without completing');

  expect((await rig.ok('mission', 'show', name)).split('\n')).toEqual([
    `${name} is stopped.`,
    '1. child asks: Drop v1?',
    '2. parent answers 1: Keep it',
    '3. child asks: Push?',
    '4. user answers 3: Not yet',
    '5. child completes: Two commits',
    '6. parent tells: Test @it',
  ]);
  expect(await stranger.call('mission_list')).toBe('You have no mission.');
  expect(await rig.ok('events', 'mission.message', '--no-follow')).not.toContain('Drop');
});

test('a workspace that an agent starts has no arguments, no looser mode, and counts against the caps', async ({
  rig,
}) => {
  await setUp(rig);
  await rig.ok('config', 'set', 'workspaces.agent', 'echo');
  await rig.ok('config', 'set', 'workspaces.agent-limit', '4');
  const session = await rig.launch('echo', '--mode', 'edit');
  const parent = await openClient(rig, { session });
  const inAgent = (...args) =>
    rig.musterWith({ env: { MUSTER_SESSION: session } }, 'new', '-d', 'Work', ...args);

  expect(await inAgent('--', 'yolo')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('no arguments'),
  });
  expect(await inAgent('--mode', 'YOLO')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('looser'),
  });
  const first = started(await parent.call('new_workspace', { description: 'First' }));
  await rig.waitForText(first.id, 'mode: edit');

  const child = await openClient(rig, { session: first.id, cwd: first.path });
  const second = started(await child.call('new_workspace', { description: 'Second', mode: 'ask' }));
  const grandchild = await openClient(rig, { session: second.id, cwd: second.path });
  expect(await grandchild.refusal('new_workspace', { description: 'Third' })).toContain('nest 2 deep');

  const outsider = await openClient(rig);
  const outcomes = await Promise.allSettled(
    ['A', 'B', 'C', 'D', 'E', 'F'].map((letter) =>
      outsider.call('new_workspace', { description: `Job ${letter}x` }),
    ),
  );
  const made = outcomes.flatMap(({ value }) => (value ? started(value) : []));
  expect(made).toHaveLength(2);
  expect(outcomes.filter(({ reason }) => /4 open workspaces/.test(reason))).toHaveLength(4);
  await rig.waitForText(made[0].id, 'mode: ask');

  await rig.waitForText(await rig.ok('new', '-d', "The user's own", '--mode', 'yolo'), 'mode: yolo');
  await rig.ok('workspace', 'archive', first.name);
  expect(await inAgent()).toMatchObject({ exitCode: 0 });
});
