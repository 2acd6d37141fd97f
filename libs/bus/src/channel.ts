/** How a channel, in any service, carries out what the notify service has decided for it. */
import type { ChannelName } from '@muster/protocol/alerts';
import { isMusterError, messageOf } from '@muster/protocol/errors';
import type { Dispatch } from '@muster/protocol/notify';
import type { Bus, Stop } from './client.ts';
import { watchView } from './views.ts';

/** When a dispatch is tried again, from its first failure. After the last, its alerts are left to the feed. */
const RETRY_AT_MS = [1000, 5000, 20_000, 60_000, 240_000];

export interface Carrier {
  /** The `seq` of the last dispatch that was handled before a restart, for a channel that stores it. */
  after?: number;
  /** What is wrong with the channel even though it delivers. */
  problem?(): string | null;
  /**
   * What it throws is shown by `doctor`, so it must hold no secret. After a `refused` error, the dispatch is not
   * tried again.
   */
  deliver(dispatch: Dispatch): Promise<void>;
}

/** Hands over each dispatch once and in order, across restarts of the bus and of the notify service. */
export function followChannel(bus: Bus, channel: ChannelName, carrier: Carrier): Stop {
  let handled = carrier.after ?? 0;
  let [busy, stopped] = [true, false];
  let endPause: (() => void) | undefined;

  const report = (error: unknown): void => bus.report(error);
  // One that is lost is said again, since a restarted service publishes the dispatch anew.
  const acknowledge = (): void =>
    void bus.call('notify.acknowledge', { channel, seq: handled }, { repeatable: true }).catch(report);
  const tellHealth = (problem: string | null): void =>
    void bus.call('notify.channel', { channel, problem }, { repeatable: true }).catch(report);

  /** Whether there is no more to do for it. */
  const attempt = async (dispatch: Dispatch): Promise<boolean> => {
    try {
      await carrier.deliver(dispatch);
      // A withdrawal with nothing to take down proves nothing.
      if (dispatch.action !== 'withdraw') tellHealth(carrier.problem?.() ?? null);
      return true;
    } catch (error) {
      tellHealth(messageOf(error).slice(0, 1000));
      return isMusterError(error, 'refused');
    }
  };

  const pause = (milliseconds: number): Promise<void> =>
    new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      endPause = () => resolve(clearTimeout(timer));
    });

  const carryOut = async (dispatch: Dispatch): Promise<void> => {
    let failedAt: number | undefined;
    while (!(await attempt(dispatch)) && !stopped) {
      const waited = performance.now() - (failedAt ??= performance.now());
      const retryAt = RETRY_AT_MS.find((time) => time > waited + 100);
      if (retryAt === undefined) return;
      await pause(retryAt - waited);
      if (stopped || !view.records.has(String(dispatch.seq))) return;
    }
  };

  const next = (): Dispatch | undefined =>
    [...view.records.values()]
      .filter((dispatch) => dispatch.channel === channel && dispatch.seq > handled)
      .sort((a, b) => a.seq - b.seq)[0];

  const work = async (): Promise<void> => {
    busy = true;
    for (let dispatch; (dispatch = !stopped && next());) {
      await carryOut(dispatch);
      if (stopped) return;
      handled = dispatch.seq;
      acknowledge();
    }
    busy = false;
  };

  const view = watchView(bus, 'dispatches', (_, dispatch) => {
    if (dispatch?.channel !== channel) return;
    if (dispatch.seq <= handled) acknowledge();
    else if (!busy) void work();
    // The fault may be mended by now, and a new alert must not sit out an old one's pause.
    else if (dispatch.action !== 'withdraw') endPause?.();
  });
  void view.ready.then(work);
  return () => {
    stopped = true;
    endPause?.();
    view.stop();
  };
}
