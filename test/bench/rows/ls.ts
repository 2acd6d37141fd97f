/** A whole `muster ls` process with three sessions, beside a Node that does nothing. */
import { execFileSync } from 'node:child_process';
import { CLI } from '../../rig/paths.ts';
import type { Rig } from '../../rig/rig.ts';
import { inTurns, median, type Row, timed } from '../bench.ts';

export const timeNode = (rig: Rig, ...args: string[]) =>
  timed(() => execFileSync(process.execPath, args, { env: rig.env }));

export const measure: Row = async (rig) => {
  for (let count = 0; count < 3; count++) await rig.launch('--', 'cat');
  const samples = await inTurns(20, [() => timeNode(rig, CLI, 'ls'), () => timeNode(rig, '-e', '0')]);
  const [muster = 0, value = 0] = samples.map(median);
  const target = { text: 'at most 3×', met: muster <= 3 * value };
  return [{ what: 'muster ls', unit: 'ms', muster, peer: { name: 'node -e 0', value }, target }];
};
