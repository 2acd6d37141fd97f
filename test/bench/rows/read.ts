/** A whole `muster read` process for a full screen, beside a Node that does nothing. */
import { CLI } from '../../rig/paths.ts';
import { inTurns, median, type Row } from '../bench.ts';
import { timeNode } from './ls.ts';

export const measure: Row = async (rig) => {
  const id = await rig.launch('--', 'sh', '-c', 'seq -f "%0100g" 2000; echo end; cat');
  await rig.waitForText(id, 'end');
  const samples = await inTurns(20, [() => timeNode(rig, CLI, 'read', id), () => timeNode(rig, '-e', '0')]);
  const [muster = 0, value = 0] = samples.map(median);
  const target = { text: 'at most 3×', met: muster <= 3 * value };
  return [{ what: 'muster read', unit: 'ms', muster, peer: { name: 'node -e 0', value }, target }];
};
