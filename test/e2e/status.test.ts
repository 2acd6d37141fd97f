import { readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { claudeDialog, claudeScreen } from '@muster/verdict/testing';
import { describe, expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import { REPOSITORY } from '../rig/paths.ts';
import { waitForTerminal } from '../rig/puppet.ts';
import type { Rig } from '../rig/rig.ts';
import { pidsOf } from '../rig/services.ts';
import { test } from '../rig/test.ts';

const IDLE = claudeScreen([]);
const WORKING = claudeScreen(['❯ Go', '✻ Baking…']);
const FINISHED = claudeScreen(['❯ Go', '✻ Baked for 2s']);

/** Saves its variables, then prints whatever the test writes to its pipe. */
const PUPPET = `mkfifo "$MUSTER_SESSION.pipe"; env >"$MUSTER_SESSION.env"; stty -echo; echo ready
while :; do cat "$MUSTER_SESSION.pipe"; done`;

async function puppet(rig: Rig, ...args: string[]) {
  const id = await rig.launch('--cwd', rig.cwd, ...args);
  await rig.waitForText(id, 'ready');
  const saved = readFileSync(join(rig.cwd, `${id}.env`), 'utf8');
  const env: Record<string, string> = Object.fromEntries(
    [...saved.matchAll(/^(MUSTER_\w+)=(.*)/gm)].map((m) => m.slice(1)),
  );
  const draw = (lines: string[]) =>
    rig.run(['sh', '-c', `cat >${id}.pipe`], { input: `\x1b[H\x1b[2J${lines.join('\n')}` });
  const hook = (name: string, fields: object = {}, agent = 'claude') =>
    rig.run(['sh', join(REPOSITORY, 'hooks/post.sh'), agent], {
      env,
      input: JSON.stringify({ session_id: 'A', hook_event_name: name, ...fields }),
    });
  const post = async (path: string, input: string, token = env.MUSTER_HOOK_TOKEN) => {
    const curl = [
      'curl',
      '-s',
      '--unix-socket',
      env.MUSTER_HOOK_SOCKET!,
      '-H',
      `Authorization: Bearer ${token}`,
    ];
    return (
      await rig.run([...curl, '-w', '%{http_code}', '--data-binary', '@-', `http://muster${path}`], { input })
    ).stdout;
  };
  return { id, env, draw, hook, post };
}

async function claude(rig: Rig) {
  rig.program('claude', PUPPET);
  const agent = await puppet(rig, 'claude');
  await agent.draw(IDLE);
  await rig.waitForState(agent.id, 'idle');
  return agent;
}

async function stateEvents(rig: Rig, id: string) {
  const lines = (await rig.ok('events', 'session.state', '--no-follow')).split('\n');
  return lines.map((line) => JSON.parse(line)).filter(({ session }) => session === id);
}

/** Waits for the next process, because a call that the bus hands to the dying one is never answered. */
async function crashStatus(rig: Rig) {
  const { status: pid } = await pidsOf(rig);
  process.kill(pid!, 'SIGKILL');
  await expect.poll(async () => (await pidsOf(rig)).status ?? pid, { timeout: PATIENCE_MS }).not.toBe(pid);
}

/** The verdict once the service has weighed the screen as it is now. */
async function look(rig: Rig, id: string) {
  return (await rig.bus()).call('status.look', { id }, { repeatable: true });
}

describe('a dialog', () => {
  test('is whole in the roster, masked in events, and the same after the service crashes', async ({
    rig,
  }) => {
    const { id, draw, hook } = await claude(rig);
    const command = 'TOKEN=hunter2 ./deploy';
    await draw(WORKING);
    await rig.waitForState(id, 'working');
    await hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command } });
    await draw(claudeDialog(command));
    const { detail, since } = await rig.waitForSession(id, (session) => session.detail?.options);
    expect(detail).toMatchObject({ tool: 'Bash', command, options: ['Yes', 'No'] });
    // A new conversation is the one change that is on disk before its hook returns.
    await hook('SessionEnd');
    await hook('Notification', { session_id: 'B' });

    await crashStatus(rig);
    expect(await look(rig, id)).toMatchObject({
      status: { state: 'permission', since, detail, conversation: { id: 'B' } },
      dialog: { id: detail?.dialog, selected: 0 },
      draft: null,
      guarded: true,
    });
    await draw(FINISHED);
    await rig.waitForState(id, 'done');
    const events = await stateEvents(rig, id);
    expect(events.map(({ state }) => state)).toEqual(['idle', 'working', 'permission', 'done']);
    expect(events[2].detail.text).toBe('Bash: TOKEN=*** ./deploy');
    expect(JSON.stringify(events) + (await rig.ok('logs'))).not.toContain('hunter2');
  });
});

describe('hooks', () => {
  test('that fire while Muster is down are read at the next start, so /clear is not missed', async ({
    rig,
  }) => {
    const { id, env, hook } = await claude(rig);
    await hook('SessionStart', { source: 'startup' });
    await rig.ok('down');
    await hook('SessionStart', { session_id: 'B', source: 'clear' });
    await hook('SessionStart', { session_id: 'C', source: 'startup' });
    await hook('SessionStart', { session_id: 'D', source: 'clear' }, 'gemini');
    expect(readdirSync(env.MUSTER_HOOK_SPOOL!)).toHaveLength(3);
    await rig.ok('up');
    expect((await look(rig, id)).status).toMatchObject({ state: 'idle', conversation: { id: 'B' } });
    expect(readdirSync(env.MUSTER_HOOK_SPOOL!)).toEqual([]);

    const draft = rig.write('late', { session_id: 'E', hook_event_name: 'SessionStart', source: 'clear' });
    renameSync(draft, join(env.MUSTER_HOOK_SPOOL!, 'claude.1.json'));
    await rig.waitForSession(id, ({ conversation }) => conversation?.id === 'E');
  });

  test('that never fire are called silent, and a result is seen only by a viewer', async ({ rig }) => {
    const { id, draw, hook } = await claude(rig);
    await draw(WORKING);
    await rig.waitForState(id, 'working');
    await draw(FINISHED);
    await rig.waitForState(id, 'done');
    expect(await rig.ok('explain', id)).toMatch(/done .* finished-line[^]*→ +screen[^]*Hooks are silent/);
    expect((await rig.muster('doctor')).stdout).toMatch(/The hooks of \S+ are silent/);
    await hook('Notification');
    await Promise.all([rig.ok('ls'), rig.ok('read', id)]);
    expect(await rig.json('explain', id)).toMatchObject({ hooksSilent: false, status: { seen: false } });
    rig.viewer(['attach', id]);
    await rig.waitForSession(id, ({ seen }) => seen);
  });
});

test('any program reports with curl or `muster report`, and a bad post gets its reason', async ({ rig }) => {
  const { id, env, post } = await puppet(rig, '--', 'sh', '-c', PUPPET);
  expect(await post('/report', '{"state":"question","message":"Deploy?"}')).toBe('204');
  expect(await rig.waitForState(id, 'question')).toMatchObject({
    needsYou: true,
    detail: { text: 'Deploy?' },
  });

  expect(await post('/report', '{"state":"done"}', 'wrong')).toMatch(/No session has that token.*\n401$/);
  expect(await post('/report', '{"state":"asleep"}')).toMatch(/Use one of idle, working.*\n400$/);
  expect(await post('/report', 'state=done')).toMatch(/not a JSON object.*\n400$/);
  expect(await post('/report', JSON.stringify({ state: 'done', message: 'x'.repeat(2e6) }))).toMatch(
    /over 64 KB.*\n413$/,
  );
  expect(await post('/hook/claude', '{')).toMatch(/\n400$/);
  expect(await post('/other', '{}')).toMatch(/\n404$/);
  expect(await rig.muster('report', 'dnoe', '--session', id)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('"done"'),
  });
  expect((await rig.muster('report', 'done')).exitCode).toBe(2);
  expect((await look(rig, id)).status.state).toBe('question');

  await rig.musterWith({ env }, 'report', 'done', 'Deployed');
  expect(await rig.waitForState(id, 'done')).toMatchObject({
    source: 'report',
    detail: { text: 'Deployed' },
    seen: false,
  });
  await (await rig.bus()).call('status.seen', { id });
  await rig.waitForSession(id, ({ seen }) => seen);
});

test('an agent started by hand in a shell gets its rules, and leaves a shell behind', async ({ rig }) => {
  rig.write('dialog', claudeDialog('make').join('\n'));
  rig.program('claude', 'cat dialog; read answer');
  const id = await rig.launch('--cwd', rig.cwd);
  await rig.type(id, 'claude\r');
  expect(await rig.waitForState(id, 'permission')).toMatchObject({
    agent: 'claude',
    detail: { command: 'make' },
  });
  await rig.type(id, '\r');
  await rig.waitForSession(
    id,
    ({ agent, state, needsYou }) => agent === null && state === 'idle' && !needsYou,
  );
});

test('a program that ends in a shell takes its reports with it', async ({ rig }) => {
  rig.program('job', String.raw`printf '\033]7501;state=blocked\007'; read answer`);
  const id = await rig.launch('--cwd', rig.cwd);
  await rig.type(id, 'job\r');
  await rig.waitForState(id, 'question');
  await waitForTerminal(rig, id, ({ foreground }) => foreground !== null);
  await rig.type(id, '\x03');
  await rig.waitForState(id, 'idle');
});

test("a user's slow pattern is set aside, other sessions go on, and an edit brings the rules back", async ({
  rig,
}) => {
  const rules = (match: string) =>
    rig.write(
      rig.home.agents,
      `[bot]\ncommand = "bot"\n[[bot.status.screen]]\nid = "asks"\nstate = "question"\nmatch = '${match}'\n`,
    );
  const other = await claude(rig);
  rules('^(a+)+b');
  rig.program('bot', PUPPET);
  const { id, draw } = await puppet(rig, 'bot');
  await draw(['a'.repeat(60)]);
  await rig.waitForText(id, 'aaaa');
  await look(rig, id);
  expect(await rig.ok('explain', id)).toContain('A status pattern of bot is too slow');
  await other.draw(WORKING);
  await rig.waitForState(other.id, 'working');

  rules('^a+$');
  expect(await rig.waitForState(id, 'question')).toMatchObject({ rule: 'asks' });
});

test('a recording holds output and hooks but no keys, and replays to the same states', async ({ rig }) => {
  const { id, draw, hook } = await claude(rig);
  const [recorder, withKeys] = [
    rig.viewer(['record', id, 'a.cast']),
    rig.viewer(['record', id, 'b.cast', '--keys']),
  ];
  await Promise.all([recorder.waitFor('Recording'), withKeys.waitFor('Recording')]);
  await rig.type(id, 'hunter2');
  await hook('UserPromptSubmit');
  await draw(claudeDialog('make'));
  await rig.waitForState(id, 'permission');
  await rig.ok('kill', id);
  await Promise.all([recorder.waitForExit(), withKeys.waitForExit()]);

  const file = join(rig.cwd, 'a.cast');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'utf8')).not.toContain('hunter2');
  expect(readFileSync(join(rig.cwd, 'b.cast'), 'utf8')).toContain('"i","hunter2"');
  const replayed = (await rig.ok('replay', file, '--json')).split('\n').map((line) => JSON.parse(line));
  expect(replayed.map(({ state }) => state)).toEqual((await stateEvents(rig, id)).map(({ state }) => state));
  expect(replayed[1]).toMatchObject({ file, state: 'working', source: 'hook', rule: 'prompt' });
});

test('Ctrl+C ends a recording and keeps it, and no recording replaces a file', async ({ rig }) => {
  const { id } = await puppet(rig, '--', 'sh', '-c', PUPPET);
  const recorder = rig.viewer(['record', id, 'a.cast']);
  await recorder.waitFor('Recording');
  recorder.type('\x03');
  await recorder.waitFor('Wrote a.cast');
  expect(await rig.muster('record', id, 'a.cast')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('already exists'),
  });
  expect(readFileSync(join(rig.cwd, 'a.cast'), 'utf8')).toContain('ready');
});
