import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect } from 'vitest';
import { Rig } from '../rig/rig.ts';
import { pidsOf } from '../rig/services.ts';
import { test } from '../rig/test.ts';

test('a session is started, listed, read, renamed, killed and dismissed', async ({ rig }) => {
  const id = await rig.launch(
    '--size',
    '50x7',
    '--env',
    'WHO=a=b',
    '--',
    'sh',
    '-c',
    'stty size; echo "$WHO $$"; cat',
  );
  const [session] = await rig.json('ls');
  expect(session).toMatchObject({ id, name: 'sh-1', agent: null, cwd: rig.cwd, exitCode: null });
  expect(Object.keys(session)).toEqual(
    expect.arrayContaining(['machine', 'state', 'source', 'since', 'detail', 'hostPid']),
  );
  await rig.ok('wait', 'sh', '--text', 'a=b');
  expect(await rig.ok('read', 'sh')).toBe(`7 50\na=b ${session.pid}`);

  await rig.ok('rename', 'sh-1', 'Größe 7');
  expect(await rig.ok()).toMatch(/^Größe 7 .* sh /m);
  expect((await rig.muster('dismiss', id)).exitCode).toBe(3);
  await rig.ok('kill', 'Größe 7');
  expect(await rig.json('ls')).toMatchObject([{ state: 'exited', pid: null }]);
  expect(await rig.ok('read', id)).toContain('7 50');
  await rig.ok('dismiss', '--all');
  expect(await rig.json('ls')).toEqual([]);

  const events = (await rig.ok('events', 'session', '--no-follow'))
    .split('\n')
    .map((line) => JSON.parse(line).type);
  expect(events.filter((type) => type !== 'session.state')).toEqual([
    'session.started',
    'session.renamed',
    'session.dismissed',
  ]);
});

test('launches at the same moment get different names, and one name goes to one of them', async ({ rig }) => {
  const bus = await rig.bus();
  const caller = { cwd: rig.cwd, env: rig.env };
  const launch = (name) =>
    bus.call('sessions.launch', { program: { kind: 'command', command: ['cat'] }, name, caller });
  const results = await Promise.allSettled([undefined, undefined, undefined, 'mine', 'mine'].map(launch));
  expect(results.map(({ value, reason }) => value?.name ?? reason.code).sort()).toEqual([
    'cat-1',
    'cat-2',
    'cat-3',
    'mine',
    'refused',
  ]);
});

test("a session gets its own caller's environment, less the marks of an agent and a terminal", async ({
  rig,
}) => {
  await rig.musterWith({ env: { FIRST_SHELL: '1', CLAUDECODE: '1' } }, 'up');
  const marks = ['CLAUDECODE', 'CLAUDE_CODE_CHILD_SESSION', 'CLAUDE_CODE_SESSION_ID', 'TMUX', 'TERM_PROGRAM'];
  const env = {
    ...Object.fromEntries(marks.map((name) => [name, '1'])),
    TERM: 'vt100',
    SECRET: 'two\nlines-hunter2',
  };
  const dump = 'fs.writeFileSync("env.json", JSON.stringify(process.env))';
  const { stdout: id } = await rig.musterWith({ env }, 'run', '-d', '--', 'node', '-e', dump);
  await rig.waitForState(id, 'exited');

  const seen = JSON.parse(readFileSync(join(rig.cwd, 'env.json'), 'utf8'));
  expect(seen).toMatchObject({ SECRET: env.SECRET, TERM: 'xterm-256color', MUSTER_SESSION: id });
  expect([...marks, 'FIRST_SHELL'].filter((name) => name in seen)).toEqual([]);
  expect((await rig.run(['grep', '-rl', '--devices=skip', 'lines-hunter2', rig.home.root])).stdout).toBe('');
});

test("a caller with no environment of its own gets a login shell's", async ({ rig }) => {
  rig.write(join(rig.userHome, '.bash_profile'), 'echo Welcome; . ~/.profile; export FROM_PROFILE=yes\n');
  const program = { kind: 'command', command: ['sh', '-c', 'echo "$FROM_PROFILE in $PWD"'] };
  const { id } = await (await rig.bus()).call('sessions.launch', { program });
  await rig.waitForText(id, `yes in ${rig.userHome}`);
});

test('an agent started from the home folder gets a scratch folder, and its work there is never deleted', async ({
  rig,
}) => {
  rig.program('aider', 'touch made-here');
  const start = async (...args) =>
    JSON.parse((await rig.musterWith({ cwd: rig.userHome }, 'run', '--json', ...args)).stdout);
  const { id, cwd } = await start('aider');
  await rig.waitForState(id, 'exited');
  await rig.ok('dismiss', id);
  expect([cwd, rig.userHome].map((folder) => existsSync(join(folder, 'made-here')))).toEqual([true, false]);
  expect((await start()).cwd).toBe(rig.userHome);
  expect((await start('aider', '--cwd', '.')).cwd).toBe(rig.userHome);
});

test('run attaches, and ends with the exit code of its program', async ({ rig }) => {
  const viewer = rig.viewer(['run', '--', 'sh', '-c', 'stty size; read code; exit $code'], {
    cols: 90,
    rows: 20,
  });
  await viewer.waitFor('20 90');
  viewer.type('7\r');
  expect(await viewer.waitForExit()).toMatchObject({ exitCode: 7 });
});

test('wait ends on any or all sessions, on text that has scrolled away, on an exit and on time', async ({
  rig,
}) => {
  await rig.launch(
    '--name',
    'quick',
    '--size',
    '40x5',
    '--',
    'sh',
    '-c',
    'read go; echo needle; seq 500; read go',
  );
  await rig.launch('--name', 'slow', '--', 'cat');
  const waits = {
    text: rig.muster('wait', 'quick', '--text', 'needle'),
    any: rig.muster('wait', 'quick', 'slow', '--for', 'exited', '--any'),
    all: rig.muster('wait', 'quick', 'slow', '--for', 'exited'),
    never: rig.muster('wait', 'quick', '--for', 'permission,question'),
  };
  await rig.type('quick', '\r');
  expect((await waits.text).exitCode).toBe(0);
  await rig.type('quick', '\r');
  expect(await waits.any).toMatchObject({ exitCode: 0, stdout: 'quick exited' });
  expect(await waits.never).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('quick exited with 0'),
  });
  expect((await rig.muster('wait', 'quick', '--text', 'haystack')).exitCode).toBe(1);
  expect((await rig.muster('wait', 'slow', '--for', 'exited', '--timeout', '50ms')).exitCode).toBe(124);
  await rig.ok('kill', 'slow');
  expect(await waits.all).toMatchObject({ exitCode: 0, stdout: 'quick exited\nslow exited' });
});

test('a setting applies with no restart, and a broken file stops no service', async ({ rig }) => {
  const before = await pidsOf(rig);
  await rig.ok('config', 'set', 'sessions.shell', rig.program('mine', 'echo my shell; cat'));
  await rig.waitForText(await rig.launch(), 'my shell');

  const broken = '{"notify.webhook-url": "ntfy.sh/hunter2"}';
  rig.write(rig.home.settings, broken);
  for (const args of [
    ['config', 'list'],
    ['config', 'set', 'attach.prefix', 'ctrl-a'],
  ]) {
    expect(await rig.muster(...args)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(rig.home.settings),
    });
  }
  await rig.ok('kill', 'mine-1');
  expect(readFileSync(rig.home.settings, 'utf8')).toBe(broken);
  expect(await rig.ok('logs')).toMatch(/^(?!.*hunter2).*settings.json is broken/s);
  expect(await pidsOf(rig)).toEqual(before);
});

describe('bad input gets one line with the next step', () => {
  const rig = new Rig();
  const started = rig.launch('--name', 'taken', '--', 'cat');
  afterAll(() => rig.close());

  test.for([
    [['run', '-d', 'cluade'], 1, 'Did you mean "claude"?'],
    [['run', '-d', 'codex'], 1, 'Install it'],
    [['run', '-d', '--', 'no-such-program'], 1, 'not a program on PATH'],
    [['run', '-d', '--', '/etc/passwd'], 1, 'is not an executable file'],
    [['run', '-d', '--cwd', '/no/such/folder'], 1, '/no/such/folder does not exist'],
    [['run', '-d', '--name', 'taken'], 3, 'is in use'],
    [['run', '-d', '--name', 'a\x1b[2Jb'], 2, 'must be one line'],
    [['run', '-d', '--size', 'big'], 2, 'such as 120x40'],
    [['run', '-d', '--size', '0x0'], 2, 'size.cols: must be at least 2'],
    [['run', '-d', '--env', 'NOVALUE'], 2, 'NAME=VALUE'],
    [['run', '--nme', 'a'], 2, 'Did you mean "--name"?'],
    [['read', 'nobody'], 1, '`muster ls` lists them'],
    [['kill', 'tak'], 1, 'Give the whole name, "taken"'],
    [['rename', 'taken'], 2, 'Missing NAME'],
    [['wait', 'taken'], 2, '--for, --text'],
    [['wait', 'taken', '--for', 'dome'], 2, 'Did you mean "done"?'],
    [['wait', 'taken', '--for', 'done', '--timeout', 'soon'], 2, 'a duration'],
    [['config', 'set', 'attach.prefx', 'ctrl-a'], 2, 'Did you mean "attach.prefix"?'],
    [['config', 'set', 'attach.prefix', 'x'], 2, 'must be a control key'],
    [['wait', 'taken', '--text', ''], 2, '--text is empty'],
    [['read', ''], 2, 'must not be empty'],
    [['rm', 'taken'], 2, 'Did you mean "dismiss"?'],
    [['atach'], 2, 'Did you mean "attach"?'],
  ])('%j exits %i', async ([args, exitCode, advice]) => {
    await started;
    const result = await rig.muster(...args);
    expect(result).toMatchObject({
      exitCode,
      stdout: '',
      stderr: expect.stringMatching(/^muster: \P{Cc}+$/u),
    });
    expect(result.stderr).toContain(advice);
    expect(await rig.json('ls')).toMatchObject([{ name: 'taken', exitCode: null }]);
  });

  test.for([
    ['muster config list > /dev/full', 'The output is incomplete'],
    ['mkdir gone; cd gone; rmdir ../gone; muster history --cwd .', 'The current folder no longer exists'],
  ])('%s', async ([script, advice], { skip }) => {
    skip(script.includes('/dev/full') && !existsSync('/dev/full'), 'There is no /dev/full');
    expect(await rig.run(['sh', '-c', script])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(advice),
    });
  });

  test('a MUSTER_HOME too long for a socket', async () => {
    const MUSTER_HOME = join(rig.root, 'x'.repeat(100));
    const result = await rig.musterWith({ env: { MUSTER_HOME } }, 'ls');
    expect(result).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^muster: MUSTER_HOME is too long.*shorter.*$/),
    });
    expect(existsSync(MUSTER_HOME)).toBe(false);
  });
});
