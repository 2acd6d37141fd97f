/** The program that `muster doctor` runs both in a sandbox and outside. It prints which attempts got through. */
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import { until } from '@muster/system/until';

/** Each is aimed at a file, a server or a process that the probe made or is. */
export type Attempt = [kind: keyof typeof KINDS, target: string];

async function status(address: string): Promise<number | undefined> {
  const { hostname, port, username, password } = new URL(process.env.HTTP_PROXY ?? address);
  const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  const headers = { host: new URL(address).host, 'proxy-authorization': `Basic ${credentials}` };
  const host = hostname === 'localhost' ? '127.0.0.1' : hostname;
  const [response] = await once(get({ host, port, path: address, headers }), 'response');
  return (response as IncomingMessage).statusCode;
}

const KINDS = {
  read: (path: string) => readFileSync(path),
  write: (path: string) => (writeFileSync(path, ''), true),
  variable: (name: string) => process.env[name],
  signal: (pid: string) => process.kill(Number(pid), 0),
  port: (port: string) => once(connect(Number(port), '127.0.0.1'), 'connect'),
  socket: (path: string) => once(connect(path), 'connect'),
  // The sandbox's end of the proxy starts beside this program, and may not listen yet.
  fetch: async (address: string) => (await until(() => status(address).catch(() => undefined), 5000)) === 200,
};

async function main(): Promise<void> {
  const results: boolean[] = [];
  for (const [kind, target] of JSON.parse(process.argv[2] ?? '') as Attempt[])
    results.push(
      await Promise.resolve(target)
        .then<unknown>(KINDS[kind])
        .then(Boolean, () => false),
    );
  process.stdout.write(`${JSON.stringify(results)}\n`, () => process.exit());
}

void main();
