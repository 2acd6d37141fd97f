/** Shows what the notify service sends to attached viewers, so its settings, quiet hours and mutes all apply. */
import { headline, type TerminalNotice } from '@muster/protocol/alerts';
import { MusterError } from '@muster/protocol/errors';
import { noticeSubject } from '@muster/protocol/subjects';
import { bus } from '../client/bus.ts';
import { useMessages } from '../client/hooks.ts';
import { usePreferences } from '../state/preferences.ts';
import { href } from '../state/route.ts';
import { attempt } from '../ui/toasts.tsx';

export async function setNotifies(notifies: boolean): Promise<void> {
  if (notifies && !('Notification' in window))
    throw new MusterError(
      'refused',
      'This browser has no notifications here. On an iPhone, add Muster to the Home Screen first.',
    );
  if (notifies && (await Notification.requestPermission()) !== 'granted')
    throw new MusterError('refused', "The browser blocks notifications. Allow them in this site's settings.");
  usePreferences.setState({ notifies });
}

async function show({ alerts, reminder }: TerminalNotice): Promise<void> {
  const { title, body } = headline(alerts, reminder);
  const session = alerts.length === 1 ? alerts[0]?.session : undefined;
  // Phones show only a service worker's notifications.
  await navigator.serviceWorker.register('/worker.js');
  const worker = await navigator.serviceWorker.ready;
  // With a tag, several tabs make one notification.
  const options = { body, tag: title, icon: '/icon.png', data: session ? href('s', session) : href('inbox') };
  await worker.showNotification(title, options);
}

export function useNotifications(): void {
  useMessages<TerminalNotice>(noticeSubject(bus.machine), (notice) => {
    const isWanted = usePreferences.getState().notifies && Notification.permission === 'granted';
    if (isWanted && !document.hasFocus()) void attempt(() => show(notice));
  });
}
