import { afterAll, expect, test } from 'vitest';
import { Rig } from '../rig/rig.ts';
import { exitCodeOf, historyOf, numbered, start } from './support.ts';

const rig = new Rig();
afterAll(() => rig.close());

async function finished(script: string) {
  const id = await start(rig, script);
  await exitCodeOf(rig, id);
  return id;
}

const kilobytesOf = async (id: string) =>
  Number.parseInt((await rig.run(['du', '-sk', rig.home.data('pty', id)])).stdout);

test('5,000 lines are still there after 100 MB of spinner', async () => {
  const spinner = `const turn = '\\r\\x1b[2m| Thinking about it for a good while longer\\x1b[0m\\x1b[K'.repeat(2000);
    for (let sent = 0; sent < 100e6; sent += turn.length) process.stdout.write(turn);`;
  const id = await finished(`seq 5000; node ${rig.write('spinner.cjs', spinner)}`);
  expect(await historyOf(rig, id)).toEqual([
    ...numbered(5000),
    '| Thinking about it for a good while longer',
  ]);
  expect(await kilobytesOf(id)).toBeLessThan(2500);
});

test('a flood leaves at least its last 10,000 lines, however long, in a journal of bounded size', async () => {
  const id = await finished(`seq 60000 | sed 's/$/ ${'x'.repeat(200)}/'`);
  const lines = (await rig.ok('read', id, '--source', 'history')).split('\n');
  expect(lines.length).toBeGreaterThanOrEqual(10_000);
  expect(lines).toEqual(numbered(lines.length, 60_001 - lines.length).map((n) => `${n} ${'x'.repeat(200)}`));
  expect(await kilobytesOf(id)).toBeLessThan(6000);
});

test('a screen keeps its colours on request, running or ended', async () => {
  const id = await start(rig, `printf '\\033[31mred\\033[0m\\n'; stty -echo; read end`);
  const read = async () =>
    (await (await rig.bus()).call('pty.read', { id, source: 'screen', styled: true })).lines;
  await rig.waitForText(id, 'red');
  const running = await read();
  expect(running).toEqual([expect.stringMatching(/\x1b\[[\d;]*31mred/)]);
  await rig.type(id, '\r');
  await exitCodeOf(rig, id);
  expect(await read()).toEqual(running);
});

test('search finds text in running and ended sessions, in any case and across a wrap', async () => {
  const padding = '.'.repeat(115);
  await rig.launch('--name', 'live', '--', 'sh', '-c', `echo '${padding}Needle (1)'; seq 2000; cat`);
  await rig.launch('--name', 'gone', '--', 'sh', '-c', 'seq 3; echo "NEEDLE (1) a"; echo "needle (1) b"');
  await Promise.all([rig.waitForText('live', '2000'), rig.waitForState('gone', 'exited')]);

  const lines = (await rig.ok('search', 'needle (1)')).split('\n');
  expect(lines.sort()).toEqual([
    'gone:4: NEEDLE (1) a',
    'gone:5: needle (1) b',
    `live:1: ${padding}Needle (1)`,
  ]);
  expect(await rig.muster('search', 'needle', '--session', 'gone', '--limit', '1')).toMatchObject({
    stdout: 'gone:5: needle (1) b',
    stderr: expect.stringContaining('more than 1'),
  });
  expect(await rig.muster('search', 'haystack', '--json')).toMatchObject({ stdout: '[]', exitCode: 1 });
  expect(await rig.muster('search', '')).toMatchObject({ exitCode: 2 });
});
