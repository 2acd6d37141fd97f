/** From starting a viewer until the screen's last line has arrived. Muster also sends 1,000 rows of history. */
import { CLI } from '../../rig/paths.ts';
import { inTurns, median, type Row } from '../bench.ts';
import { attachTo, type Multiplexer, multiplexers } from '../multiplexers.ts';
import { fill, LINES } from '../output.ts';
import { timeNode } from './ls.ts';

async function timeAttach(multiplexer: Multiplexer) {
  const start = performance.now();
  const sink = multiplexer.attach('full');
  await sink.expect('ready');
  const time = performance.now() - start;
  await sink.close();
  return time;
}

export const measure: Row = async (rig) => {
  const both = multiplexers(rig);
  const script = `cat ${rig.write('history', fill(LINES.coloured, 1e6))}; echo ready; cat`;
  for (const each of both) await (await attachTo(each, 'full', script)).close();
  const samples = await inTurns(15, [
    ...both.map((each) => () => timeAttach(each)),
    () => timeNode(rig, CLI, 'ls'),
  ]);
  const [muster = 0, tmux = 0, ls = 0] = samples.map(median);
  const target = { text: 'at most 2×', met: muster <= 2 * ls };
  return [
    { what: 'attach', unit: 'ms', muster, peer: { name: 'muster ls', value: ls }, target },
    {
      what: 'attach',
      unit: 'ms',
      muster,
      peer: { name: 'tmux', value: tmux },
      note: 'tmux sends no history',
    },
  ];
};
