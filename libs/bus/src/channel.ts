/** How a channel, in any service, carries out what the notify service has decided for it. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChannelName } from '@muster/protocol/alerts';
import { messageOf } from '@muster/protocol/errors';
import type { Dispatch } from '@muster/protocol/notify';
import type { Bus, Stop } from './client.ts';
import { watchView } from './views.ts';

/** The pauses between tries. After the last, the dispatch is given up and its alerts stay in the feed. */
const RETRY_MS = [1000, 4000, 15_000, 60_000, 180_000];

export interface Carrier {
  /** The `seq` of the last dispatch that was handled before a restart, for a channel that stores it. */
  after?: number;
  retryMs?: readonly number[];
  /** What is wrong with the channel even though it delivers. */
  problem?(): string | null;
  /** What it throws is shown by `doctor`, so it must hold no secret. */
  deliver(dispatch: Dispatch): Promise<void>;
}

/** Hands over each dispatch once and in order, across restarts of the bus and of the notify service. */
export function followChannel(bus: Bus, channel: ChannelName, carrier: Carrier): Stop {
  const { retryMs = RETRY_MS } = carrier;
  const stopped = new AbortController();
  let handled = carrier.after ?? 0;
  let busy = true;

  // What fails to arrive is said again: a restarted service publishes the dispatch anew, and so ends up here.
  const tell = (call: Promise<unknown>): void => void call.catch((error: unknown) => bus.report(error));
  const acknowledge = (): void =>
    tell(bus.call('notify.acknowledge', { channel, seq: handled }, { repeatable: true }));

  const carryOut = async (dispatch: Dispatch): Promise<void> => {
    for (const pause of [...retryMs, undefined]) {
      const problem = await carrier.deliver(dispatch).then(
        () => null,
        (error: unknown) => messageOf(error).slice(0, 1000),
      );
      // A withdrawal with nothing to take down proves nothing.
      if (problem || dispatch.action !== 'withdraw')
        tell(
          bus.call(
            'notify.channel',
            { channel, problem: problem ?? carrier.problem?.() ?? null },
            { repeatable: true },
          ),
        );
      if (!problem || pause === undefined) return;
      await Promise.allSettled([sleep(pause, undefined, { signal: stopped.signal })]);
      if (stopped.signal.aborted || !view.records.has(String(dispatch.seq))) return;
    }
  };

  const next = (): Dispatch | undefined =>
    [...view.records.values()]
      .filter((dispatch) => dispatch.channel === channel && dispatch.seq > handled)
      .sort((a, b) => a.seq - b.seq)[0];

  const work = async (): Promise<void> => {
    busy = true;
    for (let dispatch; !stopped.signal.aborted && (dispatch = next());) {
      await carryOut(dispatch);
      if (stopped.signal.aborted) return;
      handled = dispatch.seq;
      acknowledge();
    }
    busy = false;
  };

  const view = watchView(bus, 'dispatches', (_, dispatch) => {
    if (dispatch?.channel !== channel) return;
    if (dispatch.seq <= handled) acknowledge();
    else if (!busy) void work();
  });
  void view.ready.then(work);
  return () => {
    stopped.abort();
    view.stop();
  };
}
