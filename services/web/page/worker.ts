/** The service worker. It caches nothing: its one job is to bring up the page when a notification is clicked. */
interface Page {
  focus(): Promise<unknown>;
  postMessage(route: string): void;
}

declare const clients: {
  matchAll(options: object): Promise<Page[]>;
  openWindow(url: string): Promise<unknown>;
};

async function bringUp(route: string): Promise<void> {
  const [page] = await clients.matchAll({ type: 'window', includeUncontrolled: true });
  page?.postMessage(route);
  await (page?.focus() ?? clients.openWindow(`/${route}`));
}

addEventListener('notificationclick', (event) => {
  const click = event as Event & { notification: Notification; waitUntil(work: Promise<void>): void };
  click.notification.close();
  click.waitUntil(bringUp(String(click.notification.data)));
});
