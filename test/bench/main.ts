/** `npm run bench [ROW…]`: measures every file in `rows/`, or those named, each beside its peer. */
import { readdirSync, symlinkSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { basename, join } from 'node:path';
import { Rig } from '../rig/rig.ts';
import type { Figure, Row } from './bench.ts';
import { findTmux } from './tmux.ts';

const known = readdirSync(join(import.meta.dirname, 'rows')).map((file) => basename(file, '.ts'));
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
if (names.some((name) => !known.includes(name))) {
  console.error(`The rows are ${known.join(', ')}. Name some of them, or none for all.`);
  process.exit(2);
}

function format({ what, unit, muster, peer, target, note }: Figure) {
  const amount = (value: number) => `${value.toFixed(value < 10 ? 2 : 1)} ${unit}`.padStart(11);
  const verdict = target && `${target.met ? 'met' : 'MISSED'}: ${target.text}`;
  const ratio = (peer.value ? `${(muster / peer.value).toFixed(2)}×` : '').padStart(7);
  const remarks = [verdict, note].filter(Boolean).join('; ');
  return `${what.padEnd(30)}${amount(muster)}  ${peer.name.padEnd(10)}${amount(peer.value)}${ratio}  ${remarks}`;
}

const tmux = await findTmux();
console.log(`${availableParallelism()} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`);
console.log(`Node ${process.versions.node}, ${tmux.description}\n`);

for (const name of names) {
  const { measure }: { measure: Row } = await import(`./rows/${name}.ts`);
  const rig = new Rig();
  const interrupt = () => void rig.close().finally(() => process.exit(130));
  process.once('SIGINT', interrupt);
  try {
    symlinkSync(tmux.path, join(rig.root, 'bin/tmux'));
    for (const figure of await measure(rig)) console.log(format(figure).trimEnd());
  } finally {
    process.off('SIGINT', interrupt);
    await rig.close();
  }
}
