/** Each program runs twice in one tmux: directly, and through Muster. tmux stands in for the user's terminal. */
import { Screen } from '@muster/screen/screen';
import { until } from '@muster/system/until';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../rig/changes.ts';
import type { Rig } from '../rig/rig.ts';
import { test } from '../rig/shared.ts';

const TEXT = Array.from(
  { length: 200 },
  (_, n) => `${n}\tconst word = "日本語 ${'long '.repeat(n % 30)}"; // é`,
);
/** Only what does not change by itself: no meters, and the pid and user of one process. */
const HTOP =
  'fields=0 49\nleft_meters=Hostname\nleft_meter_modes=2\nright_meters=Blank\nright_meter_modes=2\n';
const STATE =
  '#{cursor_flag} #{?cursor_flag,#{cursor_x} #{cursor_y},} #{alternate_on} #{keypad_cursor_flag} #{keypad_flag} #{mouse_any_flag} #{mouse_sgr_flag} #{wrap_flag}';

const PROGRAMS = {
  vim: {
    command: ['vim', '-n', '-u', 'DEFAULTS', '-i', 'NONE', '-c', 'set background=dark', 'text.js'],
    ready: 'const',
    keys: '50Gzzwwi+\x1b',
    shows: '+word',
    more: '\x05\x05jjA-\x1b',
  },
  less: { command: ['less', '-N', 'text.js'], ready: 'const', keys: '/^77\r', shows: '78 77', more: 'kkk' },
  htop: { command: ['htop', '-p', '1'], ready: 'PID', keys: '\x1bOQ', shows: 'Categories', more: '\x1bOB' },
  bash: {
    command: ['bash', '--noprofile'],
    ready: '$',
    keys: `seq 30\r: ${'a long wrapped line '.repeat(9)}end`,
    shows: 'end',
    more: '\x01\x06\x06+',
  },
};

async function tmux(rig: Rig, ...args: string[]) {
  const { stdout, stderr, exitCode } = await rig.run(rig.tmux('-u', ...args));
  if (exitCode !== 0) throw new Error(stderr);
  return stdout;
}

/** Cells with their styles, the cursor and the modes. Whether a blank was written or erased cannot be seen. */
async function look(rig: Rig, pane: string) {
  const capture = await tmux(rig, 'capture-pane', '-ep', '-t', pane, ';', 'display', '-p', '-t', pane, STATE);
  // A capture carries a style on from row to row, in more than one way.
  const screen = new Screen({ cols: 200, rows: 40 });
  screen.write(Buffer.from(capture.replace(/ *\n/g, '\r\n')));
  return screen.styledRows().join('\n');
}

/** tmux has no event for a change of screen, so this looks until both show `text` and are the same. */
async function expectSame(rig: Rig, text: string, unlike?: string) {
  let [direct, through] = ['', ''];
  await until(async () => {
    [direct, through] = await Promise.all([look(rig, 'direct'), look(rig, 'through')]);
    return direct === through && direct !== unlike && direct.replace(/\x1b\[[\d;]*m/g, '').includes(text);
  }, PATIENCE_MS);
  expect(through).toBe(direct);
  expect(direct.replace(/\x1b\[[\d;]*m/g, '')).toContain(text);
  expect(direct).not.toBe(unlike);
  return direct;
}

test.for(Object.entries(PROGRAMS))(
  '%s looks the same, also after a reattach and a resize',
  async ([, program], { rig, onTestFinished }) => {
    onTestFinished(async () => {
      for (const pane of ['direct', 'through']) await rig.run(rig.tmux('kill-session', '-t', pane));
    });
    rig.write('text.js', TEXT.join('\n'));
    rig.write(`${rig.userHome}/.config/htop/htoprc`, HTOP);
    // Muster's TERM, so that both copies send the same sequences.
    const command = ['env', '-u', 'TMUX', 'TERM=xterm-256color', ...program.command];
    const both = async (...args: string[]) => {
      for (const pane of ['direct', 'through']) await tmux(rig, args[0]!, '-t', pane, ...args.slice(1));
    };
    const attach = ['muster', 'attach', 'it'];
    const reattach = async () => {
      await tmux(rig, 'respawn-pane', '-k', '-t', 'through', 'sleep', '600');
      await tmux(rig, 'respawn-pane', '-k', '-t', 'through', ...attach);
    };
    await rig.launch('--name', 'it', '--size', '80x24', '--', ...command);
    await tmux(rig, 'new', '-d', '-s', 'direct', '-x', '80', '-y', '24', ...command);
    await tmux(rig, 'new', '-d', '-s', 'through', '-x', '80', '-y', '24', ...attach);
    let last = await expectSame(rig, program.ready);

    await both('send-keys', '-l', program.keys);
    last = await expectSame(rig, program.shows, last);
    await reattach();
    await expectSame(rig, program.shows);

    for (const [cols, rows] of [
      ['66', '20'],
      ['110', '30'],
    ] as const) {
      await both('resize-window', '-x', cols, '-y', rows);
      last = await expectSame(rig, '', last);
      await reattach();
      last = await expectSame(rig, '');
    }
    await both('send-keys', '-l', program.more);
    await expectSame(rig, '', last);
  },
);
