import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { watchView } from '@muster/bus/views';
import type { Alert } from '@muster/protocol/notify';
import { lockHolder } from '@muster/system/lock';
import { until } from '@muster/system/until';
import { Changes, PATIENCE_MS } from '../rig/changes.ts';
import type { Rig } from '../rig/rig.ts';

export function configure(rig: Rig, settings: object) {
  rig.write(rig.home.settings, { 'notify.delay': '50ms', ...settings });
}

/** A session that does nothing, and is in whatever state the test says. */
export async function actor(rig: Rig, name: string) {
  const bus = await rig.bus();
  const program = { kind: 'command' as const, command: ['cat'] };
  const { id } = await bus.call('sessions.launch', { name, program, caller: { cwd: rig.cwd, env: rig.env } });
  type State = 'working' | 'permission' | 'question' | 'done' | 'interrupted' | 'error';
  return { id, say: (state: State, message?: string) => bus.call('status.report', { id, state, message }) };
}

export async function waitForAlert(rig: Rig, wanted: (alert: Alert) => unknown) {
  const changes = new Changes();
  const { records, stop } = watchView(await rig.bus(), 'activity', () => changes.notify());
  const all = () => [...records.values()];
  return changes
    .until(
      () => all().find(wanted),
      () => `${wanted} in ${JSON.stringify(all())}`,
    )
    .finally(stop);
}

/** Kills the service with no warning, and waits until its successor answers. */
export async function crashNotify(rig: Rig) {
  const holder = () => lockHolder(rig.home.lock('notify'))?.pid;
  const pid = (await until(holder, PATIENCE_MS))!;
  process.kill(pid, 'SIGKILL');
  await until(() => (holder() ?? pid) !== pid, PATIENCE_MS);
  await (await rig.bus()).call('notify.channels', {}, { timeoutMs: PATIENCE_MS });
}

interface Post {
  url: URL;
  authorization: string | undefined;
  body: string;
  status: number;
  /** By `performance.now()`. */
  at: number;
}

/** As Slack's incoming webhooks and ntfy's topics answer, by their docs. */
function statusOf(method = '', { pathname, searchParams }: URL, type = '', body: string) {
  if (method !== 'POST') return 405;
  if (pathname.startsWith('/services/'))
    return type === 'application/json' && typeof JSON.parse(body).text === 'string' ? 200 : 400;
  if (!/^\/[\w-]{1,64}$/.test(pathname)) return 404;
  if (!/^(min|low|default|high|max|urgent|[1-5])$/.test(searchParams.get('priority') ?? '3')) return 400;
  return Buffer.byteLength(body) > 4096 ? 413 : 200;
}

/** A webhook's receiver: Slack at `/services/…`, and ntfy at `/<topic>`. */
export async function receiver() {
  const changes = new Changes();
  const posts: Post[] = [];
  const faults: { status?: number } = {};
  const server = createServer(async (request, response) => {
    const [url, body] = [
      new URL(request.url!, 'http://receiver'),
      await text(request).catch(() => undefined),
    ];
    if (body === undefined) return;
    const { authorization, 'content-type': type } = request.headers;
    const status = faults.status ?? statusOf(request.method, url, type, body);
    posts.push({ url, authorization, body, status, at: performance.now() });
    response.writeHead(status).end();
    changes.notify();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    posts,
    faults,
    waitFor: (sought: string, status = 200) =>
      changes.until(
        () => posts.find((post) => post.status === status && post.body.includes(sought)),
        () => `${sought} in ${JSON.stringify(posts)}`,
      ),
    close: () => server.close().closeAllConnections(),
  };
}
