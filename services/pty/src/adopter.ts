/** The host that a keeper runs when the one before has died. It takes over that one terminal and leaves with it. */
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { openContext } from '@muster/bus/context';
import { ViewPublisher } from '@muster/bus/views';
import { Beacon } from './beacon.ts';
import { guardSupervisor } from './guard.ts';
import { INHERITED } from './keeper.ts';
import { LiveTerminal } from './live-terminal.ts';
import { foregroundOf } from './program/foreground.ts';
import { Master } from './program/master.ts';
import { Reports } from './program/reports.ts';
import { restoredSinks } from './sinks.ts';

/** After this many adopters have failed, the journal is taken to be the cause. */
const MAX_REPLAYS = 2;
/** How long the last messages get to reach the bus. The current host reads the record in any case. */
const FLUSH_MS = 2000;

async function adopt([id = '', ...numbers]: string[]): Promise<void> {
  const [pid = 0, wrapper = 0, formerKeeper = 0, failures = 0] = numbers.map(Number);
  // It has no role to give up, and a death would only bring the next adopter.
  for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(name, () => undefined);
  const master = new Master(INHERITED.master);
  const context = openContext('pty');
  const sinks = await restoredSinks(context, id, master, failures < MAX_REPLAYS);
  const foreground = await foregroundOf({ pid, wrapper });

  const program = { pid, wrapper, master, reports: new Reports(INHERITED.reports) };
  const parts = { id, program, beacon: Beacon.inherit(INHERITED.beacon), formerKeeper, foreground, ...sinks };
  const view = new ViewPublisher(context.bus, 'terminals');
  const terminal = new LiveTerminal(context, parts, (record) => view.set(id, record));
  view.set(id, terminal.record);
  // One read may have died with the host.
  terminal.redraw();
  context.log.info('Adopted a terminal', { terminal: id, failures });
  guardSupervisor(context);

  await terminal.closed;
  view.release(id);
  await nextTurn();
  await Promise.race([context.bus.close(), sleep(FLUSH_MS)]);
  process.exit(0);
}

adopt(process.argv.slice(2)).catch((error: unknown) => {
  // Thrown where it is logged as a crash, so that the keeper tries again.
  process.nextTick(() => {
    throw error;
  });
});
