import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { endProcessesIn } from '../rig/processes.ts';
import { test } from '../rig/test.ts';
import {
  crashHost,
  eventually,
  exitCodeOf,
  historyOf,
  isRunning,
  keeperOf,
  numbered,
  processTable,
  start,
  waitForTerminal,
  wrapperOf,
} from './support.ts';

const ASKS = 'seq 3000; printf "\\033[5;20Hin the middle\\033[40;1Hcode? "; read code; exit $code';

test('a program keeps its pid, screen, history and exit code when its host is killed, and the next one too', async ({
  rig,
}) => {
  const id = await start(rig, ASKS);
  await rig.waitForText(id, 'code?');
  const look = async () => [
    (await waitForTerminal(rig, id)).pid,
    await rig.screen(id),
    await historyOf(rig, id),
  ];
  const before = await look();
  for (let crashes = 0; crashes < 2; crashes++) {
    const { hostPid } = await crashHost(rig, id);
    expect(await look()).toEqual(before);
    await rig.waitForSession(id, (session) => session.hostPid === hostPid);
  }
  await rig.type(id, '42\r');
  expect(await rig.waitForState(id, 'exited')).toMatchObject({ exitCode: 42 });
  await eventually(
    () => !processTable().some(({ args }) => args.includes(rig.root) && args.includes('adopter')),
  );
});

test('a program that ends while it has no host loses neither its last words nor its code', async ({
  rig,
}) => {
  const id = await start(rig, 'trap "echo last words; exit 6" USR1; echo ready; read never');
  await rig.waitForText(id, 'ready');
  const { pid, hostPid } = await waitForTerminal(rig, id);
  const wrapper = wrapperOf(pid);
  process.kill(hostPid, 'SIGSTOP');
  process.kill(pid, 'SIGUSR1');
  await eventually(() => !isRunning(process.platform === 'linux' ? wrapper : pid));
  process.kill(hostPid, 'SIGKILL');
  expect([await exitCodeOf(rig, id), await historyOf(rig, id)]).toEqual([6, ['ready', 'last words']]);
});

test('a frozen host can be killed, and what its program printed meanwhile is kept', async ({ rig }) => {
  const id = await start(
    rig,
    'trap "echo meanwhile; touch printed" USR1; echo ready; while :; do read line; done',
  );
  await rig.waitForText(id, 'ready');
  const { pid, hostPid } = await waitForTerminal(rig, id);
  process.kill(hostPid, 'SIGSTOP');
  process.kill(pid, 'SIGUSR1');
  await eventually(() => existsSync(join(rig.cwd, 'printed')));
  await crashHost(rig, id);
  expect(await historyOf(rig, id)).toEqual(['ready', 'meanwhile']);
});

test('a keeper that is killed is replaced, and an adopter killed as it starts is too', async ({ rig }) => {
  const id = await start(rig, ASKS);
  await rig.waitForText(id, 'code?');
  const first = keeperOf(rig, id)!;
  process.kill(first, 'SIGKILL');
  const keeper = await eventually(async () => {
    const { terminals } = await rig.json('debug', 'pty');
    return terminals[0].keeper !== first && terminals[0].keeper;
  });
  // The adopter blocks on this pipe where it expects its journal, so it is caught before it has a keeper.
  const trap = rig.home.data('pty', id, 'journal', '99.segment');
  await rig.run(['mkfifo', trap]);
  const { hostPid } = await waitForTerminal(rig, id);
  process.kill(hostPid, 'SIGKILL');
  const adopter = await eventually(() => processTable().find(({ parent }) => parent === keeper)?.pid);
  process.kill(adopter, 'SIGSTOP');
  rmSync(trap);
  process.kill(adopter, 'SIGKILL');
  await waitForTerminal(rig, id, (terminal) => terminal.hostPid !== hostPid);
  await rig.type(id, '7\r');
  expect(await exitCodeOf(rig, id)).toBe(7);
});

test('a host and a keeper killed together lose that one terminal, which is shown as ended', async ({
  rig,
}) => {
  const [lost, spared] = [await start(rig, ASKS), await start(rig, ASKS)];
  await rig.waitForText(lost, 'code?');
  await crashHost(rig, lost);
  await eventually(async () => (await rig.json('debug', 'pty')).terminals_elsewhere === 2);
  const { pid, hostPid } = await waitForTerminal(rig, lost);
  const keeper = await eventually(() =>
    processTable().find(({ parent, args }) => parent === hostPid && args.includes('keeper')),
  );
  for (const name of ['SIGSTOP', 'SIGKILL'])
    for (const each of [hostPid, keeper.pid]) process.kill(each, name);
  expect(await exitCodeOf(rig, lost)).toBeNull();
  await eventually(() => !isRunning(pid));
  expect((await historyOf(rig, lost)).slice(0, 2000)).toEqual(numbered(2000));
  await waitForTerminal(rig, spared, (terminal) => isRunning(terminal.hostPid) && !terminal.exit);
});

test('killing the wrapper hangs the program up, and ends the session though a child holds on', async ({
  rig,
}) => {
  const id = await start(rig, '(trap "" HUP; echo ready; exec sleep 600) & exec cat');
  await rig.waitForText(id, 'ready');
  const { pid } = await crashHost(rig, id);
  process.kill(wrapperOf(pid), 'SIGKILL');
  expect(await exitCodeOf(rig, id)).toBeNull();
  await eventually(() => !isRunning(pid));
});

test('a host that gives up its role serves its terminals, and leaves with the last', async ({ rig }) => {
  const id = await start(rig, ASKS);
  const { hostPid } = await waitForTerminal(rig, id);
  await rig.ok('down');
  await rig.ok('up');
  expect((await waitForTerminal(rig, await start(rig, 'exec cat'))).hostPid).not.toBe(hostPid);
  await rig.waitForText(id, 'code?');
  await rig.type(id, '3\r');
  expect(await waitForTerminal(rig, id, ({ exit }) => exit)).toMatchObject({ hostPid, exit: { code: 3 } });
  await eventually(() => !isRunning(hostPid));
  await rig.ok('dismiss', id);
  expect(readdirSync(rig.home.data('pty'))).not.toContain(id);
});

test('after a reboot every session has ended, and its history is there', async ({ rig }) => {
  const [ended, running] = [await start(rig, 'echo bye; exit 2'), await start(rig, 'seq 100; exec cat')];
  await Promise.all([rig.waitForState(ended, 'exited'), rig.waitForText(running, '100')]);
  await endProcessesIn(rig.root);
  await rig.ok('up');
  expect([await exitCodeOf(rig, ended), await historyOf(rig, ended)]).toEqual([2, ['bye']]);
  await rig.waitForState(running, 'paused');
  expect(await historyOf(rig, running)).toEqual(numbered(100));
});

test('a keeper holds its own terminal and no other', async ({ rig, skip }) => {
  skip(process.platform !== 'linux', 'it reads /proc');
  const ids = [await start(rig, 'exec cat'), await start(rig, 'exec cat'), await start(rig, 'exec cat')];
  const folder = `/proc/${keeperOf(rig, ids[2]!)}/fd`;
  const held = readdirSync(folder).map((fd) => readlinkSync(join(folder, fd)));
  expect(held.filter((path) => path.endsWith('ptmx'))).toHaveLength(1);
});

test('damaged files are kept aside and named, and end no session', async ({ rig }) => {
  const [ended, running] = [
    await start(rig, 'exit 2'),
    await start(rig, 'seq 100; read a; echo "got $a"; read b; exit $b'),
  ];
  await Promise.all([rig.waitForState(ended, 'exited'), rig.waitForText(running, '100')]);
  const damage = (...parts: string[]) => writeFileSync(rig.home.data('pty', ...parts), 'garbage');

  // The screen and its scrollback are written again.
  damage(running, 'journal', '1.segment');
  expect(await historyOf(rig, running)).toEqual(numbered(100));

  damage(running, 'journal', '2.segment');
  for (const id of [ended, running]) damage(id, 'terminal.json');
  await crashHost(rig, running);
  await rig.type(running, 'this\r');
  await rig.waitForText(running, 'got this');
  await rig.type(running, '8\r');
  expect([await exitCodeOf(rig, running), await exitCodeOf(rig, ended)]).toEqual([8, 2]);

  const log = await rig.ok('logs', 'pty');
  const aside = log.match(/\/[^"]+\.damaged-\d+/g)!;
  expect(aside.map((path) => readFileSync(path, 'utf8'))).toEqual(['garbage', 'garbage', 'garbage']);
});
