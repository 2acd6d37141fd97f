import type { RequestListener } from 'node:http';
import type { Context } from './context.ts';
import { LIFELINE } from './lifeline.ts';

export interface Inspectable {
  /** Shown by `muster debug`. Like a log, it holds no prompt, environment or credential. */
  state(): unknown;
  gauges?(): Record<string, number>;
}

/** What a service answers on its own socket, which works while the bus is down. */
export function debugEndpoints(name: string, context: Context, service: Inspectable): RequestListener {
  const { bus, build, metrics } = context;
  const json = (value: unknown): [string, string] => [
    'application/json',
    `${JSON.stringify(value, null, 2)}\n`,
  ];
  const pages: Record<string, () => [type: string, body: string]> = {
    '/healthz': () => json({ name, pid: process.pid, build: build.id, connected: bus.connected }),
    '/debug/state': () => json(service.state()),
    '/metrics': () => {
      const { user, system } = process.cpuUsage();
      const text = metrics.render({
        bus_connected: Number(bus.connected),
        cpu_seconds_total: (user + system) / 1e6,
        resident_memory_bytes: process.memoryUsage.rss(),
        uptime_seconds: process.uptime(),
        ...service.gauges?.(),
      });
      return ['text/plain; version=0.0.4', text];
    },
  };

  return ({ url = '' }, response) => {
    if (url === LIFELINE) {
      const head = { 'muster-pid': process.pid, 'muster-build': build.id };
      return void bus.ready().then(() => response.writeHead(200, head).flushHeaders());
    }
    const page = url.startsWith('/') ? pages[url] : undefined;
    const [type, body] = page?.() ?? ['text/plain', `Not found. Try ${Object.keys(pages).join(', ')}\n`];
    response.writeHead(page ? 200 : 404, { 'content-type': type }).end(body);
  };
}
