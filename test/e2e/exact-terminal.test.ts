import { readFileSync } from 'node:fs';
import { Screen } from '@muster/screen/screen';
import { execa } from 'execa';
import { expect } from 'vitest';
import { puppet, waitForTerminal } from '../rig/puppet.ts';
import type { TestTerminal } from '../rig/terminal.ts';
import { test } from '../rig/shared.ts';

const MODES =
  '\x1b[>1u\x1b[?1049h\x1b[>5u\x1b[>4;2m\x1b[?2004h\x1b[?1004h\x1b[?1h\x1b=\x1b[5 q\x1b[3;20r\x1b[?25l' +
  '\x1b[?1003h\x1b[?1015h\x1b[?1006h';

/** The modes that some output leaves in a terminal. xterm.js itself knows neither kitty's keys nor 1015. */
function modesAfter(output: string) {
  const screen = new Screen({ cols: 100, rows: 30 });
  screen.write(Buffer.from(output));
  const { modes, emulator } = screen;
  const { scrollTop, scrollBottom } = emulator.grid;
  return [
    modes.restore(),
    modes.restoreKitty('main'),
    modes.restoreKitty('alternate'),
    modes.alternate,
    scrollTop,
    scrollBottom,
  ];
}

function cells(viewer: TestTerminal, row: number) {
  const { active } = viewer.xterm.buffer;
  const line = active.getLine(active.baseY + row)!;
  return Array.from({ length: line.length }, (_, col) => line.getCell(col)!.getChars());
}

test('modes set 1 MB ago are restored on attach, and undone however the viewer leaves', async ({ rig }) => {
  const program = await puppet(rig);
  await program.say(`${MODES}${'filler filler filler\r\n'.repeat(50_000)}the end`);
  await rig.waitForText(program.id, 'the end');

  const ways: ((viewer: TestTerminal) => void)[] = [
    (viewer) => viewer.type('\x1b[92;5u\x1b[92;5:3u\x1b[100u'),
    (viewer) => viewer.type('\x1b[27;5;92~d'),
    (viewer) => viewer.kill('SIGTERM'),
    (viewer) => viewer.kill('SIGHUP'),
  ];
  for (const leave of ways) {
    const viewer = await program.attach('the end');
    await viewer.waitFor(
      () => viewer.xterm.modes.mouseTrackingMode === 'any' && viewer.output.includes('\x1b[5 q'),
    );
    expect(modesAfter(viewer.output)).toEqual(modesAfter(MODES));
    expect(viewer.output).toContain('\x1b[?1003h\x1b[?1015h\x1b[?1006h');
    expect(viewer.xterm.modes).toMatchObject({
      bracketedPasteMode: true,
      applicationCursorKeysMode: true,
      sendFocusMode: true,
      applicationKeypadMode: true,
      mouseTrackingMode: 'any',
    });
    await program.say('\x1b]9;4;3;\x07');
    await viewer.waitFor(() => viewer.output.includes('\x1b]9;4;3'));
    leave(viewer);
    await viewer.waitForExit();
    expect(modesAfter(viewer.output)).toEqual(modesAfter(''));
    expect(viewer.output).toContain('\x1b]9;4;0');
    expect(viewer.xterm.buffer.active.type).toBe('normal');
    expect(viewer.xterm.modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: 'none' });
  }
});

test("each query gets one reply with 0, 1 and 3 viewers, in the writer's colours once known", async ({
  rig,
}) => {
  const program = await puppet(rig);
  const ask = async () => {
    await program.say('\x1b[2J\x1b[5;1H\x1b[6n\x1b[c\x1b]11;?\x1b\\');
    await rig.waitForText(program.id, /^\s*\^\[.*\\\n$/);
  };
  const replies = (color: string) => `^[[5;1R^[[?62;22c^[]11;rgb:${color}^[\\`;
  await ask();

  const writer = rig.viewer(['attach', 'puppet']);
  writer.xterm.parser.registerOscHandler(11, () => (writer.type('\x1b]11;rgb:ffff/eeee/dddd\x07'), true));
  await writer.waitFor('rgb');
  writer.type('a');
  expect((await writer.waitFor(/a$/)).trim()).toBe(`${replies('0000/0000/0000')}a`);

  for (const [others, key] of [
    [0, 'b'],
    [2, 'c'],
  ] as const) {
    const viewers = [
      writer,
      ...(await Promise.all(Array.from({ length: others }, () => program.attach('rgb')))),
    ];
    await ask();
    for (const viewer of viewers) await viewer.waitFor(/\\$/);
    writer.type(key);
    expect((await writer.waitFor(new RegExp(`${key}$`))).trim()).toBe(replies('ffff/eeee/dddd') + key);
    for (const viewer of viewers) expect(viewer.output).not.toMatch(/\x1b\[6n|\x1b\[c/);
  }
});

test('a clipboard write reaches the writer once, is never replayed, and cannot be read', async ({ rig }) => {
  const program = await puppet(rig);
  await program.say('\x1b]52;c;b2xk\x07before');
  const [writer, other] = [await program.attach('before'), await program.attach('before')];
  await program.say('\x1b]52;c;bmV3\x07\x1b]52;c;?\x07 after');
  await Promise.all([writer.waitFor('after'), other.waitFor('after')]);
  expect(writer.output.match(/\x1b\]52;[^\x07]*/g)).toEqual(['\x1b]52;c;bmV3']);
  expect(other.output).not.toContain('\x1b]52');
  writer.type('.');
  await writer.waitFor('before after.');
});

test('emoji and CJK before an absolute move are in the same cells after a reattach', async ({ rig }) => {
  const program = await puppet(rig);
  const before = await program.attach();
  await program.say('a😀b👨‍👩‍👧c日本語e\u0301❤️d\x1b[2;40Hend');
  await before.waitFor('end');
  const after = await program.attach('end');
  expect(cells(after, 1)).toEqual(cells(before, 1));
  expect(cells(after, 1).indexOf('n')).toBe(40);
});

test('a viewer that attaches inside a character or a sequence sees nothing garbled', async ({ rig }) => {
  const program = await puppet(rig);
  const output = Buffer.from('one 日 two \x1b[31mred');
  const cuts = [0, output.indexOf('日') + 1, output.indexOf('1m'), output.length];
  await program.say(output.subarray(cuts[0], cuts[1]));
  const first = await program.attach('one');
  await program.say(output.subarray(cuts[1], cuts[2]));
  const second = await program.attach('two');
  await program.say(output.subarray(cuts[2]));
  for (const viewer of [first, second]) {
    expect(await viewer.waitFor('red')).toBe('puppet is ready\none 日 two red');
    expect(viewer.xterm.buffer.active.getLine(1)!.getCell(11)!.getFgColor()).toBe(1);
  }
});

test('rows scrolled out of a region are kept as history', async ({ rig }) => {
  const program = await puppet(rig);
  await program.say('second\r\nthird\r\nfourth\x1b[1;20r\x1b[3S\x1b[r\x1b[2;1Hfifth');
  expect(await rig.waitForText(program.id, 'fifth')).toBe('fourth\nfifth');
  const all = ['puppet is ready', 'second', 'third', 'fourth', 'fifth'];
  expect((await program.attach('fifth')).lines({ scrollback: true }).filter(Boolean)).toEqual(all);
  expect(await rig.ok('read', program.id, '--source', 'history')).toBe(all.join('\n'));
});

test('a small viewer that only looks resizes nothing, and follows the cursor', async ({ rig }) => {
  const program = await puppet(rig, 'puppet', '160x40');
  const big = await program.attach(undefined, { cols: 160, rows: 40 });
  const small = await program.attach('watching', { cols: 40, rows: 20 });
  small.type('\x1b[I\x1b[<0;3;3M');
  await program.say('\x1b[40;150Hcorner');
  expect(await small.waitFor('corner')).not.toContain('is ready');
  small.type('\x1cd');
  await small.waitForExit();
  big.type('.');
  await big.waitFor('corner.');
  expect(await program.frame()).toMatchObject({ cols: 160, rows: 40 });
});

test('a stopped viewer costs the host no memory, holds nobody up, and is resynced', async ({ rig }) => {
  const script = `line=$(printf %099d 0); echo ready; while read size; do yes $line | head -c $size; echo; echo "sent $size."; done`;
  const id = await rig.launch('--name', 'flood', '--', 'sh', '-c', script);
  const other = await (await puppet(rig)).attach();
  const viewer = rig.viewer(['attach', 'flood']);
  await viewer.waitFor('ready');
  const { hostPid } = await waitForTerminal(rig, id, ({ viewers }) => viewers === 1);
  viewer.kill('SIGSTOP');

  const kilobytesAfter = async (size: number) => {
    await rig.type(id, `${size}\r`);
    other.type(`${size} `);
    await other.waitFor(`${size}`);
    await rig.waitForText(id, `sent ${size}.`);
    return Number((await execa`ps -o rss= -p ${hostPid}`).stdout);
  };
  const warm = await kilobytesAfter(30e6);
  expect((await kilobytesAfter(100e6)) - warm).toBeLessThan(40_000);
  await waitForTerminal(rig, id, ({ viewers }) => viewers === 0);

  viewer.kill('SIGCONT');
  expect(await viewer.waitFor('sent 100000000.')).toBe((await rig.screen(id)).trimEnd());
  expect(viewer.output.length).toBeLessThan(2e6);
  await waitForTerminal(rig, id, ({ viewers }) => viewers === 1);
});

test('a 1 MB paste into a slow reader arrives whole and in order', async ({ rig }) => {
  const text = Array.from({ length: 80_000 }, (_, index) => `${index} é\x1c日\r`).join('');
  const paste = Buffer.from(`\x1b[200~${text}\x1b[201~`);
  const reader = `
    const fs = require('node:fs');
    const got = Buffer.alloc(${paste.length});
    console.log('\\x1b[?2004hready');
    for (let at = 0; at < got.length; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1))
      at += fs.readSync(0, got, at, Math.min(2000, got.length - at));
    fs.writeFileSync('got', got);`;
  await rig.launch(
    '--name',
    'slow',
    '--',
    'sh',
    '-c',
    'stty raw -echo; node "$0"',
    rig.write('slow.cjs', reader),
  );
  const viewer = rig.viewer(['attach', 'slow']);
  await viewer.waitFor((screen) => screen.includes('ready') && viewer.xterm.modes.bracketedPasteMode);
  viewer.paste(text);
  await viewer.waitForExit();
  expect(paste.length).toBeGreaterThan(1e6);
  expect(readFileSync(`${rig.cwd}/got`).equals(paste)).toBe(true);
});
