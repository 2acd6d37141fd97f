import type { Bus } from '@muster/bus/client';
import type { TerminalNotice } from '@muster/protocol/alerts';
import type { Dispatch } from '@muster/protocol/notify';
import { noticeSubject } from '@muster/protocol/subjects';
import type { Ledger } from '../policy/ledger.ts';

/** Hands a message to every attached viewer, which shows it as its terminal's own notification. */
export function tellViewers(bus: Bus, dispatch: Dispatch, { entries }: Ledger, desktopWorks: boolean): void {
  if (dispatch.action === 'withdraw') return;
  const shownOnDesktop = entries.filter(({ shown }) => shown.some(({ channel }) => channel === 'desktop'));
  const onDesktop = new Set(desktopWorks ? shownOnDesktop.map(({ alert }) => alert.id) : []);
  const notice: TerminalNotice = {
    reminder: dispatch.action === 'remind',
    alerts: dispatch.alerts.map((alert) => ({ ...alert, onDesktop: onDesktop.has(alert.id) })),
  };
  bus.publish(noticeSubject(bus.machine), JSON.stringify(notice));
}
