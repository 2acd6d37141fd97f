import { describe, expect, test } from 'vitest';
import { Cropper } from './cropper.ts';
import { Screen, type ScreenOptions } from './screen.ts';

function open(options: Partial<ScreenOptions> = {}) {
  const replies: string[] = [];
  const screen = new Screen({ cols: 20, rows: 4, reply: (data) => replies.push(data), ...options });
  const write = (text: string) => Buffer.from(screen.write(Buffer.from(text))).toString();
  return { screen, replies, write };
}

describe('queries', () => {
  test("Claude Code's start-up questions are answered in order, and viewers see none", () => {
    const { replies, write, screen } = open();
    expect(write('a\x1b]7501;?\x1b\\\x1b[>0q\x1b[?u\x1b[cb')).toBe('ab');
    expect(replies).toEqual(['\x1b]7501;?\x1b\\', '\x1bP>|Muster\x1b\\', '\x1b[?0u', '\x1b[?62;22c']);
    expect(screen.reportSeq).toBe(0);
  });

  test.for([
    ['ab\x1b[6ncd', '\x1b[1;3R'],
    ['\x1b[2;4r\x1b[?6h\x1b[B\x1b[3G\x1b[?6n', '\x1b[?2;3R'],
    ['\x1b[>5u\x1b[?u', '\x1b[?5u'],
    ['\x1b[?2004h\x1b[?2004$p', '\x1b[?2004;1$y'],
    ['\x1b[?2026$p', '\x1b[?2026;2$y'],
    ['\x1b[?2048$p', '\x1b[?2048;0$y'],
    ['\x1b[14t', '\x1b[4;64;160t'],
    ['\x1b[?996n', '\x1b[?997;1n'],
    ['\x1b]4;196;?\x07', '\x1b]4;196;rgb:ffff/0000/0000\x07'],
    ['\x1b]11;#102030\x07\x1b]11;?\x07', '\x1b]11;rgb:1010/2020/3030\x07'],
    ['\x1bP+q4d73\x1b\\', '\x1bP0+r\x1b\\'],
  ] as const)('%j gets one answer', ([output, reply]) => {
    const { replies, write } = open();
    for (const char of output) write(char);
    expect(replies).toEqual([reply]);
  });

  test.for([
    '\x1b]52;c;?\x07',
    '\x1b[21t',
    '\x1b_Gi=31,a=q;AAAA\x1b\\',
    '\x1b]99;i=1:p=?;\x1b\\',
    '\x1b]1337;Capabilities\x07',
  ])('%j gets silence, also from viewers', (query) => {
    const { replies, write } = open();
    expect([write(query), replies]).toEqual(['', []]);
  });
});

describe('readers', () => {
  test('a frame counts faint text in characters, and its revision grows only with a change', () => {
    const { screen, write } = open();
    write('日本 \x1b[2mfaint\x1b[m!');
    const { revision, lines, dim } = screen.frame();
    expect([lines[0], dim]).toEqual(['日本 faint!', [[0, 3, 8]]]);
    write('\x1b[6n\x1b[');
    expect(screen.revision).toBe(revision);
    expect(Buffer.from(screen.pending()).toString()).toBe('\x1b[');
    write('K');
    expect(screen.revision).toBeGreaterThan(revision);
  });

  test('a spinning title does not push out a report of state', () => {
    const { screen, write } = open();
    write(`\x1b]7501;state=done\x1b\\${'\x1b]0;spin\x07'.repeat(100)}\x1b]9;${'x'.repeat(9000)}\x07`);
    const { reports, title } = screen.frame();
    expect([title, reports[0], screen.reportSeq]).toEqual([
      'spin',
      { seq: 1, code: 7501, data: 'state=done' },
      102,
    ]);
    expect(JSON.stringify(reports).length).toBeLessThan(5000);
  });

  test('styled rows hold colours and nothing else', () => {
    const { screen, write } = open();
    write('\x1b]8;;https://example.com\x07\x1b[31mred\x1b[m\x1b]8;;\x07\x1b[6Gx');
    expect(screen.styledRows()[0]).toBe('\x1b[0;31mred\x1b[0m  x');
  });

  test('the lines that scrolled off, and then the rest, are the whole history', () => {
    const history: string[] = [];
    const { screen, write } = open({ scrolledOff: (line) => history.push(line) });
    const lines = Array.from({ length: 1500 }, (_, index) => `${index} ${'日x '.repeat(index % 40)}.`);
    write(lines.slice(0, 700).join('\r\n'));
    screen.resize({ cols: 11, rows: 2 });
    write(`\r\n${lines.slice(700).join('\r\n')}`);
    expect([...history, ...screen.lines()]).toEqual(lines);
  });

  test('a crop follows the cursor and repaints only what changed', () => {
    const { screen, write } = open({ rows: 10 });
    const [cropper, viewer] = [new Cropper(screen, { cols: 8, rows: 3 }, 'note'), open({ cols: 8, rows: 3 })];
    write('top\x1b[9;1Habove\x1b[10;1H日本語日本語x');
    viewer.write(cropper.setUp() + cropper.paint());
    expect(viewer.screen.frame().lines).toEqual(['', '日本語x', ' note']);
    expect(cropper.paint()).toBe('');
    write('\r');
    viewer.write(cropper.paint());
    expect(viewer.screen.frame().lines).toEqual(['above', '日本語日', ' note']);
  });
});

describe('the emulator', () => {
  test.for([
    ['😀', 2],
    ['👨‍👩‍👧', 2],
    ['👍🏽', 2],
    ['🇳🇴', 2],
    ['❤️', 2],
    ['❤', 1],
    ['e\u0301', 1],
    ['a\u200b', 1],
    ['日本', 4],
    ['─', 1],
  ] as const)('%s takes %i cells', ([text, cells]) => {
    const { screen, write } = open();
    write(text);
    expect(screen.frame()).toMatchObject({ cursor: { col: cells }, lines: [text, '', '', ''] });
  });

  test.for([
    [
      'scrolling a region up keeps its rows',
      'a\r\nb\r\nc\r\nd\x1b[1;3r\x1b[2S',
      ['a', 'b', 'c', '', '', 'd'],
    ],
    ['a saved cursor stays put as the screen scrolls', '\n\x1b7\n\n\n\x1b8x', ['', '', 'x']],
    ['erasing above works from the last cell', 'a\x1b[4;20H\x1b[1Jx', ['', '', '', `${' '.repeat(19)}x`]],
    [
      'the scroll region outlasts a change of screen',
      '\x1b[?1049h\x1b[2;3r\x1b[?1049la\x1b[3;1Hb\nc',
      ['a', 'b', ' c'],
    ],
    ['a restored character set outlasts a shift', '\x1b(0\x1b7\x1b(B\x1b8\x0fq', ['─']],
    ['a huge count is cut short', '\x1b[2147483647L\x1b[2147483647T\x1b[2147483647Zx', ['x']],
  ] as const)('%s', ([, output, lines]) => {
    const { screen, write } = open();
    write(output);
    expect(screen.lines()).toEqual(lines);
  });

  test.for([
    ['accents', `a${'\u0301'.repeat(5000)}`],
    ['skin tones', `👍${'🏽'.repeat(5000)}`],
    ['a repeated joiner', `👩\u200d${'\x1b[2000b'.repeat(2)}`],
  ] as const)('no cell grows without limit from %s', ([, output]) => {
    const { screen, write } = open();
    write(output);
    const { cols, rows } = screen.size;
    expect(screen.frame().lines.join('').length).toBeLessThan(cols * rows * 20);
  });

  // Unchecked, each holds the host and all its sessions for minutes, which is past the test's time limit.
  test.for([
    ['lines inserted and deleted', '\x1b[2147483647L\x1b[2147483647M\x1b[2147483647T'.repeat(20_000)],
    ['a broken OSC of digits', `\x1b]${'1'.repeat(1e6)}\x1b[m`],
    ['a palette entry of digits', `\x1b]4;${'1'.repeat(1e6)}\x07`],
  ] as const)('it is not held up by %s', ([, output]) => {
    const { screen, write } = open();
    write(`${output}x`);
    expect(screen.lines()).toEqual(['x']);
  });

  test('a link that is redrawn without end survives a snapshot', () => {
    const { screen, write } = open();
    write('\x1b]8;;https://example.com\x07x\x1b[2Jy');
    expect(Buffer.from(screen.snapshot()).toString()).toContain('https://example.com\x1b\\y');
  });

  test('a resize leaves the cursor at the same character', () => {
    const { screen, write } = open();
    write(`${'x'.repeat(29)}ab\b\b`);
    for (const cols of [9, 40, 12]) screen.resize({ cols, rows: 4 });
    write('!');
    expect(screen.lines()).toEqual([`${'x'.repeat(29)}!b`]);
  });

  test('a huge picture is dropped whole, and output goes on', () => {
    const { screen, write } = open();
    expect(write(`\x1b]1337;File=:${'x'.repeat(1 << 20)}`)).toBe('');
    expect(screen.pending().length).toBeLessThan(10);
    expect(write('xxxx\x07next')).toBe('next');
  });
});
