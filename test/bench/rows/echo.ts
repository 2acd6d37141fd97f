/** From a key in a viewer until a program has read it and written it back, and it has arrived there. */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Figure, inTurns, median, percentile, type Row, timed } from '../bench.ts';
import { attachTo, multiplexers, type Sink } from '../multiplexers.ts';
import { fill, LINES } from '../output.ts';

const KEYS = 400;
const PAUSE_MS = 10;
/** None of these is part of a sequence that either multiplexer writes. */
const CHARACTERS = '%&*+';

function typist(sink: Sink) {
  let typed = 0;
  return async () => {
    const key = CHARACTERS[typed++ % CHARACTERS.length]!;
    await sleep(PAUSE_MS);
    return timed(() => sink.expect(key, key));
  };
}

export const measure: Row = async (rig) => {
  const both = multiplexers(rig);
  const script = 'stty raw -echo; echo ready; exec cat -u';
  const typists = (await Promise.all(both.map((each) => attachTo(each, 'echo', script)))).map(typist);
  const idle = await inTurns(KEYS, typists);

  // One flood at a time, so that each multiplexer suffers only its own.
  const file = rig.write('flood', fill(LINES.coloured, 8e6));
  const busy: number[][] = [];
  for (const [index, each] of both.entries()) {
    await each.start('flood', `while :; do cat ${file}; done`);
    busy.push(...(await inTurns(KEYS, [typists[index]!])));
    await each.end('flood');
  }

  const figure = (what: string, [muster = 0, value = 0]: number[]): Figure => ({
    what,
    unit: 'ms',
    muster,
    peer: { name: 'tmux', value },
  });
  const usual = figure('key echo, p50', idle.map(median));
  const worst = figure(
    'key echo beside a flood, p99',
    busy.map((times) => percentile(times, 0.99)),
  );
  return [
    { ...usual, target: { text: 'within 1 ms', met: usual.muster <= usual.peer.value + 1 } },
    figure('key echo beside a flood, p50', busy.map(median)),
    { ...worst, target: { text: 'at most 20 ms', met: worst.muster <= 20 } },
  ];
};
