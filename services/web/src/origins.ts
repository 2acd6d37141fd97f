/** Which names the service answers to. Any other is a page elsewhere, or a DNS name rebound to loopback. */
import type { IncomingHttpHeaders } from 'node:http';

export function ownOrigins(port: number, remote: string): URL[] {
  const all = [`http://127.0.0.1:${port}`, `http://localhost:${port}`, remote];
  return all.filter(Boolean).map((origin) => new URL(origin));
}

/** A browser sends no `Origin` when it navigates, and always one when it opens a WebSocket. */
export function isOwn({ host, origin }: IncomingHttpHeaders, own: readonly URL[]): boolean {
  return (
    own.some((url) => url.host === host?.toLowerCase()) &&
    (origin === undefined || own.some((url) => url.origin === origin))
  );
}
