import { Down, type Packet, STRIDE, unpack, WINDOW } from '@muster/protocol/wire';
import { Screen } from '@muster/screen/screen';
import { expect, test, vi } from 'vitest';
import { Batcher } from './batcher.ts';
import { Channel } from './channel.ts';
import { Seat } from './seat.ts';

const size = { cols: 120, rows: 5 };
const line = (index: number) => `${index} ${'.'.repeat(100)}`;

/** A host's screen with one viewer, whose messages wait until it reads them. */
function seated() {
  vi.useFakeTimers();
  const [screen, viewer] = [new Screen(size), new Screen({ ...size, scrollback: 20_000 })];
  const waiting: Packet[] = [];
  const channel = new Channel((message) => waiting.push(unpack(message)!));
  const seat = new Seat(channel, screen, {
    viewport: { size, caption: '', framed: false },
    watch: false,
    history: 0,
  });
  seat.refresh(true);
  let printed = 0;
  const print = (lines: number) => {
    while (lines-- > 0) seat.show(screen.write(Buffer.from(`${line(printed++)}\r\n`)));
  };
  const read = () => {
    for (let packet; (packet = waiting.shift()); channel.acknowledge(packet.count)) {
      if (packet.kind === Down.reset) viewer.write(Buffer.from('\x1b[H\x1b[J'));
      if (packet.kind === Down.output) viewer.write(packet.body);
    }
  };
  return { seat, viewer, waiting, print, read };
}

test('a burst beyond the window waits in the host, and none of it is lost', () => {
  const { viewer, waiting, print, read } = seated();
  print(10_000);
  expect(waiting.at(-1)!.count).toBeLessThan(WINDOW + 200);
  read();
  expect(viewer.lines()).toEqual(Array.from({ length: 10_000 }, (_, index) => line(index)));
});

test('a viewer that lags is given a snapshot, with the rows that it missed and none twice', () => {
  const { seat, viewer, print, read } = seated();
  print(2500);
  vi.advanceTimersByTime(1000);
  print(500);
  expect(seat.isBehind).toBe(true);
  read();
  seat.isBehind = false;
  seat.refresh(true);
  read();
  expect(viewer.lines()).toEqual(Array.from({ length: 3000 }, (_, index) => line(index)));
});

test("a key's echo goes at once, and a flood in large parts", () => {
  vi.useFakeTimers();
  const sent: number[] = [];
  const batcher = new Batcher((bytes) => sent.push(bytes.length));
  batcher.add(Buffer.from('k'));
  expect(sent).toEqual([1]);
  for (let reads = 0; reads < 20; reads++) batcher.add(Buffer.alloc(4096));
  vi.runAllTimers();
  expect(sent).toEqual([1, STRIDE + 4096, 3 * 4096]);
});
