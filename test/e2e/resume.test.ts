import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { statesOf } from '../rig/drive.ts';
import { endProcessesIn } from '../rig/processes.ts';
import { Rig } from '../rig/rig.ts';
import { standIn } from '../rig/stand-in.ts';

const rig = new Rig();
afterAll(() => rig.close());

const refused = (why) => ({ exitCode: 3, stderr: expect.stringContaining(why) });

describe('after every process is gone', () => {
  const folder = join(rig.root, 'other');
  let [cleared, unprompted, busy] = [];

  test('sessions are paused, with their title, last state and last screen', async () => {
    mkdirSync(folder);
    const flags = [
      '--cwd',
      folder,
      '--mode',
      'plan',
      '--env',
      'TITLE=Fix the login',
      '--',
      '--model',
      'opus',
      '--continue',
    ];
    [cleared, unprompted, busy] = await Promise.all([
      standIn(rig, 'cleared', 'First prompt', ...flags),
      standIn(rig, 'unprompted'),
      standIn(rig, 'busy', '--', '--verbose', 'A prompt among its own arguments'),
      rig.launch('--name', 'command', '--', 'sh', '-c', 'echo ran >>runs; echo up; cat'),
      rig.launch('--name', 'shell'),
    ]);
    await cleared.turn('A', 'First prompt', 'First reply');
    await cleared.hook('A', 'SessionEnd', { reason: 'clear' });
    await cleared.hook('B', 'SessionStart', { source: 'clear' });
    await cleared.turn('B', 'Second prompt', 'Second reply');
    for (const event of ['SessionStart', 'UserPromptSubmit', 'Stop', 'SessionEnd'])
      await cleared.hook('C', event);
    await unprompted.hook('U', 'SessionStart');
    await busy.begin('W', 'A prompt among its own arguments');
    await rig.waitForText('command', 'up');
    await rig.ok('rename', 'shell', 'renamed');

    await endProcessesIn(rig.root);
    const listed = Object.fromEntries((await rig.json('ls')).map((session) => [session.name, session]));
    const paused = { state: 'paused', pid: null, needsYou: false };
    expect(listed).toMatchObject({
      cleared: {
        ...paused,
        lastState: 'done',
        topic: 'Fix the login',
        conversation: { id: 'B' },
        usage: { contextTokens: 10_000 },
      },
      unprompted: { ...paused, lastState: 'idle' },
      busy: { ...paused, lastState: 'working', needsYou: true },
      command: paused,
      renamed: paused,
    });
    expect(await rig.ok('ls')).toMatch(/cleared +‖ paused, was done .* test +10k +1\.1k /);
    expect(await rig.ok('read', 'cleared')).toContain('started as');
    expect(await rig.muster('wait', 'cleared', '--for', 'done')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('is paused'),
    });
  });

  test('attaching resumes, and the history has both processes', async () => {
    const viewer = rig.viewer(['attach', 'busy']);
    expect((await busy.launched()).args).toEqual(['--resume', 'W', '--verbose']);
    const { pid } = await rig.waitForState('busy', 'idle');
    await viewer.waitFor(`started as ${pid}`);
    viewer.type('\x1cd');
    await viewer.waitForExit();
    expect((await rig.ok('read', 'busy', '--source', 'history')).match(/started as/g)).toHaveLength(2);
  });

  test('--all starts agents one after another, and runs no command again', async () => {
    const { stderr, exitCode } = await rig.musterWith(
      { env: { RESUMER: '1', CLAUDE_CONFIG_DIR: '/elsewhere' } },
      'resume',
      '--all',
    );
    expect({ stderr, exitCode }).toEqual({
      stderr: expect.stringContaining('command stays paused'),
      exitCode: 0,
    });
    await Promise.all([cleared.launched(), unprompted.launched(), rig.waitForState('renamed', 'idle')]);
    const events = (await rig.ok('events', 'session.state', '--no-follow'))
      .split('\n')
      .map((line) => JSON.parse(line));
    const starts = events.filter(({ session }) => [cleared.id, unprompted.id].includes(session)).slice(-4);
    const [first, second] = starts.filter(({ state }) => state === 'starting');
    // On a machine so slow that the first was not ready, the wait for it ran out.
    const waitedOut = Date.parse(second.time) - Date.parse(first.time) >= 3000;
    expect(waitedOut || starts[1].state === 'idle').toBe(true);
    expect((await rig.muster('send', 'command', 'hello', '--to-shell')).exitCode).toBe(3);
    expect(readFileSync(join(rig.cwd, 'runs'), 'utf8')).toBe('ran\n');
  });

  test('an agent that went from A to B with /clear, and whose nested run reported C, is in B', async () => {
    expect((await cleared.launched()).args.slice(0, 2)).toEqual(['--resume', 'B']);
  });

  test('it keeps its folder, model, mode and --env, and not its first prompt', async () => {
    const { cwd, args, env } = await cleared.launched();
    expect([cwd, ...args.slice(2)]).toEqual([folder, '--permission-mode', 'plan', '--model', 'opus']);
    expect(env).toMatchObject({ TITLE: 'Fix the login', RESUMER: '1' });
    expect(env.CLAUDE_CONFIG_DIR).toBeUndefined();
  });

  test('an agent that was never prompted starts fresh', async () => {
    expect((await unprompted.launched()).args).toEqual([]);
  });
});

describe.concurrent('a session that has ended', () => {
  test('is never resumed on a guess: a missing or doubled conversation is refused, or opens the picker', async () => {
    const agent = await standIn(rig, 'doubt');
    await agent.turn('D', 'A prompt', 'A reply');
    await rig.ok('kill', 'doubt');
    const text = readFileSync(agent.fileOf('D'), 'utf8');
    rmSync(agent.fileOf('D'));
    expect(await rig.muster('resume', 'doubt')).toMatchObject(refused('no longer has conversation D'));
    for (const project of ['one', 'two']) rig.write(agent.fileOf('D', project), text);
    expect(await rig.muster('resume', 'doubt')).toMatchObject(refused('2 files hold conversation D'));

    const viewer = rig.viewer(['resume', 'doubt']);
    expect((await agent.launched()).args).toEqual(['--resume']);
    await rig.ok('kill', 'doubt');
    await viewer.waitForExit();
    rmSync(agent.fileOf('D', 'two'));
    expect(await rig.json('resume', 'doubt')).toMatchObject({ resumed: 'exact', conversation: { id: 'D' } });
    expect(await rig.json('resume', 'doubt')).toMatchObject({ resumed: 'already' });
    await rig.ok('kill', 'doubt');
    expect(await rig.json('resume', 'doubt', '--fresh')).toMatchObject({
      resumed: 'fresh',
      conversation: null,
    });
  });

  test('in mid-turn needs you, and resumes with one key', async () => {
    const agent = await standIn(rig, 'died');
    await agent.begin('M', 'A long task');
    const reply = rig.muster('wait', 'died', '--for', 'reply');
    process.kill((await rig.waitForState('died', 'working')).pid, 'SIGKILL');
    expect(await rig.waitForState('died', 'exited')).toMatchObject({ needsYou: true, lastState: 'working' });
    expect(await reply).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('exited before it replied'),
    });

    const viewer = rig.viewer(['attach', 'died'], { cols: 100 });
    await viewer.waitFor('Enter resumes it');
    viewer.type('\r');
    expect((await agent.launched()).args).toEqual(['--resume', 'M']);
  });

  test('and was dismissed is in the history, is searched, and resumes, but never beside its twin', async () => {
    const folder = join(rig.root, 'past');
    mkdirSync(folder);
    const agent = await standIn(rig, 'past', '--cwd', folder);
    await agent.turn('P', 'Fix the rate limiter', 'It leaks\ntokens at MIDNIGHT');
    await rig.ok('kill', 'past');
    await rig.ok('dismiss', 'past');
    const [found, ...others] = await Promise.all([
      rig.json('history', 'PAST', '--agent', 'claude', '--cwd', folder, '--since', '1h'),
      rig.json('history', 'past', '--agent', 'codex'),
      rig.json('history', 'past', '--since', '2999-01-01'),
      rig.json('history', '--cwd', folder.slice(0, -1)),
    ]);
    expect(found).toMatchObject([
      { id: agent.id, state: 'dismissed', conversation: 'P', topic: 'Fix the rate limiter' },
    ]);
    expect(others).toEqual([[], [], []]);
    expect(await rig.ok('search', 'midnight')).toBe('past:assistant: tokens at MIDNIGHT');

    expect(await rig.muster('resume', agent.id, '--conversation', 'typo')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('has no conversation "typo"'),
    });
    renameSync(folder, `${folder}-moved`);
    expect(await rig.muster('resume', agent.id)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('is gone'),
    });
    renameSync(`${folder}-moved`, folder);
    const twin = await standIn(rig, 'past');
    await twin.hook('P', 'SessionStart');
    await rig.waitForSession(twin.id, ({ conversation }) => conversation);
    expect(await rig.muster('resume', agent.id)).toMatchObject(refused('is open in past'));
    await rig.ok('kill', twin.id);
    expect(await rig.json('resume', agent.id)).toMatchObject({
      name: 'past-1',
      resumed: 'exact',
      cwd: folder,
    });
  });

  test('keeps its last screen when its program can no longer be started', async () => {
    const program = rig.program('flaky', 'echo last words; exec cat');
    await rig.launch('--name', 'flaky', '--', 'flaky');
    await rig.waitForText('flaky', 'last words');
    await rig.ok('kill', 'flaky');
    rmSync(program);
    expect(await rig.muster('resume', 'flaky')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('not a program'),
    });
    expect(await rig.ok('read', 'flaky')).toBe('last words');
  });
});

describe('pause', () => {
  test('is refused while the agent works, waits or has a draft, and a prompt resumes it', async () => {
    const agent = await standIn(rig, 'idler');
    await agent.begin('I', 'A prompt');
    expect(await rig.muster('pause', 'idler')).toMatchObject(refused('its state is working'));
    await agent.hook('I', 'PermissionRequest', { tool_name: 'Bash' });
    await rig.waitForState('idler', 'permission');
    expect(await rig.muster('pause', 'idler')).toMatchObject(refused('its state is permission'));
    await agent.turn('I', 'Another', 'A reply');
    await rig.type('idler', 'draft');
    await rig.waitForText('idler', '❯ draft');
    expect(await rig.muster('pause', 'idler')).toMatchObject(refused('it has a draft'));
    await rig.type('idler', '\x15');
    await expect.poll(() => rig.screen('idler')).not.toContain('draft');

    expect(await rig.json('pause', 'idler')).toMatchObject({ state: 'paused', pid: null, needsYou: false });
    expect(await statesOf(rig, agent.id)).not.toContain('exited');
    await rig.muster('send', 'idler', 'Wake up', '--timeout', '1s');
    await rig.waitForText('idler', 'Wake up');
    expect(readFileSync(join(rig.userHome, `${agent.id}.args`), 'utf8')).toContain('--resume\nI\n');
    await rig.ok('kill', 'idler');
  });

  test('happens by itself only once the setting is on, and never to one that works', async () => {
    const [finished, working] = await Promise.all([standIn(rig, 'finished'), standIn(rig, 'working')]);
    await Promise.all([finished.turn('F', 'A prompt', 'A reply'), working.begin('G', 'A prompt')]);
    expect(await rig.ok('config', 'get', 'sessions.pause-after')).toBe('0');
    await rig.ok('config', 'set', 'sessions.pause-after', '50ms');
    await rig.waitForSession('finished', ({ state, pid }) => state === 'paused' && pid === null);
    expect(await statesOf(rig, working.id)).not.toContain('paused');
    await rig.ok('kill', 'finished');
    await rig.waitForState('finished', 'exited');
  });
});
