/**
 * Prints the figures of the row `send`. The agent's own delay is the time from writing a paste and Enter
 * straight to its terminal until its turn is seen to start.
 */
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { watchView } from '@muster/bus/views';
import { obstacleTo } from '../rig/agents.ts';
import { Changes } from '../rig/changes.ts';
import { CLI } from '../rig/paths.ts';
import { Rig } from '../rig/rig.ts';
import { type Figure, inTurns, median, timed } from './bench.ts';

const ROUNDS = 15;
/** After a turn, so that the agent is idle and not still finishing. */
const REST_MS = 600;

async function measure(rig: Rig): Promise<Figure[]> {
  const model = await rig.agent('claude');
  const id = await rig.launch('claude');
  const bus = await rig.bus();
  const changes = new Changes();
  const { records } = watchView(bus, 'sessions', () => changes.notify());
  const reach = (state: string) =>
    changes.until(
      () => records.get(id)?.state === state,
      () => state,
    );
  const muster = (...args: string[]) =>
    promisify(execFile)(process.execPath, [CLI, ...args], { env: rig.env });
  const turn = async (begin: () => Promise<unknown>) => {
    model.script({ hold: 'Working.' });
    const took = await timed(begin);
    await model.release();
    await reach('done');
    await sleep(REST_MS);
    return took;
  };
  const byHand = () =>
    Promise.all([bus.call('terminal.write', { id, data: '\x1b[200~Go on\x1b[201~\r' }), reach('working')]);

  await reach('idle');
  const samples = await inTurns(ROUNDS, [
    () => turn(() => muster('send', id, 'Go on', '--no-queue')),
    () => turn(byHand),
    () => timed(() => muster('ls')),
  ]);
  const [send = 0, own = 0, ls = 0] = samples.map(median);
  const target = { text: 'at most 1×', met: send <= ls + own };
  const note = `ls ${ls.toFixed(0)} ms, Claude Code's own delay ${own.toFixed(0)} ms`;
  return [
    {
      what: 'muster send',
      unit: 'ms',
      muster: send,
      peer: { name: 'ls + agent', value: ls + own },
      target,
      note,
    },
  ];
}

const obstacle = obstacleTo('claude');
if (obstacle) console.error(`muster send is not measured: ${obstacle}.`);
const rig = new Rig();
try {
  console.log(JSON.stringify(obstacle ? [] : await measure(rig)));
} finally {
  await rig.close();
}
