/** From the key that starts `cat` on 32 MB until its last line has reached an attached viewer. */
import { type Figure, inTurns, median, type Row, timed } from '../bench.ts';
import { attachTo, multiplexers } from '../multiplexers.ts';
import { fill, LINES } from '../output.ts';

const MEGABYTES = 32;
const ROUNDS = 3;

export const measure: Row = async (rig) => {
  const figures: Figure[] = [];
  for (const [kind, line] of Object.entries(LINES)) {
    const file = rig.write(kind, fill(line, MEGABYTES * 1e6));
    const script = `stty -echo; echo ready; while read round; do cat ${file}; printf '\\nEND-%s' $round; done`;
    const sinks = await Promise.all(multiplexers(rig).map((each) => attachTo(each, kind, script)));
    let round = 0;
    const flood = sinks.map((sink) => () => timed(() => sink.expect(`END-${++round}`, `${round}\r`)));
    const [ours = 0, theirs = 0] = (await inTurns(ROUNDS, flood)).map(
      (times) => (MEGABYTES * 1000) / median(times),
    );
    const [shown, shownByTmux] = sinks.map(({ received }) => (received / 1e6 / (ROUNDS + 1)).toFixed(1));
    await Promise.all(sinks.map((sink) => sink.close()));
    figures.push({
      what: `flood, ${kind}`,
      unit: 'MB/s',
      muster: ours,
      peer: { name: 'tmux', value: theirs },
      target: { text: 'at least 1×', met: ours >= theirs },
      note: `the viewer got ${shown} MB; tmux's ${shownByTmux}`,
    });
  }

  const mean = (values: number[]) =>
    values.reduce((product, value) => product * value) ** (1 / values.length);
  const [muster, value] = [
    mean(figures.map((each) => each.muster)),
    mean(figures.map(({ peer }) => peer.value)),
  ];
  const target = { text: 'at least 2×', met: muster >= 2 * value };
  return [
    ...figures,
    { what: 'flood, geometric mean', unit: 'MB/s', muster, peer: { name: 'tmux', value }, target },
  ];
};
