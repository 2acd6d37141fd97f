import { type Carrier, followChannel } from '@muster/bus/channel';
import type { Stop } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';
import type { Book } from '../book.ts';
import type { Switchboard } from '../switchboard.ts';
import { LinuxDesktop, sessionBusAddress } from './linux.ts';
import { showOnMac } from './mac.ts';
import { tellViewers } from './terminal.ts';
import { postWebhook } from './webhook.ts';

type Desktop = Carrier & { stop?: Stop };

/** Nothing on a machine with no desktop. */
export function findDesktop(context: Context): Desktop | undefined {
  if (process.platform === 'darwin') return { deliver: (dispatch) => showOnMac(context, dispatch) };
  const address = sessionBusAddress(process.env);
  return address ? new LinuxDesktop(context, address) : undefined;
}

/** This service's own channels follow the outbox as any other service's would, each at its own pace. */
export function runChannels(
  { bus, settings }: Context,
  book: Book,
  switchboard: Switchboard,
  desktop?: Desktop,
): Stop {
  const desktopWorks = (): boolean => !switchboard.describe('desktop').problem;
  const stops = [
    followChannel(bus, 'desktop', { deliver: async (dispatch) => desktop?.deliver(dispatch) }),
    followChannel(bus, 'webhook', { deliver: (dispatch) => postWebhook(dispatch, settings()) }),
    followChannel(bus, 'terminal', {
      deliver: async (dispatch) => tellViewers(bus, dispatch, book.page.ledger, desktopWorks()),
    }),
  ];
  return () => {
    for (const stop of stops) stop();
    desktop?.stop?.();
  };
}
