import type { Frame } from '@muster/protocol/terminal';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { VirtualClock } from './clock.ts';
import { FrameFeed } from './frame-feed.ts';
import { Screen } from './screen.ts';

function setUp() {
  const clock = new VirtualClock();
  const screen = new Screen({ cols: 40, rows: 5 });
  const sent: (Frame & { time: number })[] = [];
  const feed = new FrameFeed(screen, (frame) => sent.push({ ...frame, time: clock.now() }), clock);
  const write = (time: number, text: string) => {
    clock.runTo(time);
    screen.write(Buffer.from(text));
    feed.changed();
  };
  return { clock, screen, feed, sent, write };
}

test('the first change after a quiet spell goes at once, as one frame for the reads of one redraw', () => {
  const { clock, sent, write } = setUp();
  write(5000, 'one ');
  write(5001, 'redraw');
  clock.runTo(5010);
  expect(sent.map(({ lines }) => lines[0])).toEqual(['one redraw']);
});

test('a redraw that changes nothing is not published, and leaves no timer', () => {
  const { clock, sent, write } = setUp();
  write(0, 'same');
  write(2000, '\rsame');
  clock.runTo(2010);
  expect(sent).toHaveLength(1);
  expect(clock.pending).toBe(0);
});

test('a spinner in the title and on the screen costs about a frame a second', () => {
  const { sent, write } = setUp();
  for (let tick = 0; tick < 1000; tick++) {
    const glyph = '⠋⠙⠹'[tick % 3];
    write(tick * 60, `\x1b]0;${glyph} app\x07\r${glyph} Working (${tick}s)`);
  }
  expect(sent.length).toBeLessThan(70);
});

test('a report of state passes the throttle', () => {
  const { clock, sent, write } = setUp();
  for (let tick = 0; tick < 25; tick++) write(tick * 10, 'word ');
  write(250, '\x1b]7501;state=done\x07');
  clock.runTo(260);
  expect(sent.at(-1)?.reports.at(-1)?.data).toBe('state=done');
});

test('a synchronized update is published whole, or as it is if it never ends', () => {
  const { clock, sent, write } = setUp();
  write(0, '\x1b[?2026hhalf');
  write(50, ' and whole\x1b[?2026l');
  write(1000, '\x1b[?2026h, stuck');
  clock.runTo(2000);
  expect(sent.map(({ lines }) => lines[0])).toEqual(['half and whole', 'half and whole, stuck']);
});

test.each([
  ['\r', 'enter'],
  ['\x1b[200~secret\x1b[201~\r', 'enter'],
  ['\x1b[13u', 'enter'],
  ['\x1b', 'escape'],
  ['\x1b[27u', 'escape'],
  ['\x03', 'escape'],
  ['\x1b\r', 'other'],
  ['secret', 'other'],
  ['\x1b[I', undefined],
])('of %j a frame tells only the kind', (input, kind) => {
  const { feed } = setUp();
  feed.typed(Buffer.from(input));
  expect(feed.frame().key).toEqual(kind && { seq: 1, kind });
});

test('whatever is written, the last frame is the screen and no timer is left', () => {
  const piece = fc.constantFrom('a', '1', '\r\n', '\x1b[2J', '\x1b[?2026h', '\x1b[?2026l', '\x1b]0;t\x07');
  const writes = fc.array(fc.tuple(fc.nat(300), piece), { minLength: 1 });
  const property = fc.property(writes, (steps) => {
    const { clock, screen, sent, write } = setUp();
    for (const [gap, text] of steps) write(clock.now() + gap, text);
    clock.runTo(clock.now() + 2000);
    expect(sent.at(-1)?.lines).toEqual(screen.frame().lines);
    expect(clock.pending).toBe(0);
  });
  fc.assert(property, { seed: 1 });
});
