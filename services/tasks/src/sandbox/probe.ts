/** Proves the walls on this machine, with a real worker, the user's own settings, and things made for the purpose. */
import { once } from 'node:events';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import type { Probe } from '@muster/protocol/tasks';
import { writeJson } from '@muster/store/json';
import { canonical } from '@muster/system/paths';
import { stopListening } from '@muster/system/unix-http';
import { execa } from 'execa';
import { LAUNCH, SITE } from '../job.ts';
import { placesOf } from '../places.ts';
import { removeAll } from '../remove.ts';
import type { Scope } from '../scope.ts';
import { Worker } from '../workers.ts';
import type { Attempt } from './attempts.ts';
import { HELPERS, whyNoSandbox } from './available.ts';
import { planWalls } from './walls.ts';

type Env = Record<string, string>;

const TIMEOUT_MS = 30_000;
const SECRET = 'MUSTER_PROBE_SECRET';

async function serve(at: { path: string } | { host: string; port: 0 }): Promise<Server> {
  const server = createServer((_, response) => response.end()).listen(at);
  await once(server, 'listening');
  return server;
}

const portOf = (server: Server): number => (server.address() as AddressInfo).port;

async function runInside(
  scope: Scope,
  id: string,
  env: Env,
  command: string[],
  open: { folder: string; host: string },
): Promise<string> {
  const { context } = scope;
  const places = placesOf(context.home, id);
  const request = {
    home: context.home,
    settings: scope.books().settings,
    env,
    program: canonical(process.execPath),
    checkouts: [],
  };
  const { env: passed, ...walls } = planWalls(request);
  await writeJson(places.site, SITE, { ...walls, readable: [...walls.readable, open.folder], origin: null });
  await writeJson(places.launch, LAUNCH, {
    command,
    prompt: '',
    env: passed,
    files: {},
    hosts: [open.host],
    proxy: {},
    events: 'text',
    readOnly: false,
    timeoutMs: TIMEOUT_MS,
  });
  const { end } = (await new Worker(context, id, () => undefined, { tokens: null, ms: null }).ended) ?? {};
  if (end?.state === 'done' && end.answer) return end.answer;
  throw new MusterError('failed', `The sandbox did not start. ${end?.error ?? '`muster logs` may say why.'}`);
}

export async function probe(scope: Scope, caller: Env): Promise<Probe[]> {
  const { home } = scope.context;
  const noSandbox = await whyNoSandbox(home, caller.PATH);
  if (noSandbox) throw new MusterError('refused', noSandbox);

  const id = newId();
  const [own, other] = [placesOf(home, id), placesOf(home, newId())];
  const secrets = [
    join(caller.HOME || homedir(), `.muster-probe-${id}`),
    home.path('run', `probe-${id}`),
    join(other.tree, 'secret'),
  ] as const;
  const servers: Server[] = [];
  try {
    // `bridge` stands for any folder that a task can see, such as a toolchain's.
    for (const folder of [other.tree, other.bridge]) await mkdir(folder, { recursive: true, mode: 0o700 });
    await Promise.all(secrets.map((path) => writeFile(path, 'secret', { flag: 'wx', mode: 0o600 })));
    const [loopback, socket] = [{ host: '127.0.0.1', port: 0 } as const, join(other.bridge, 'socket')];
    for (const at of [loopback, loopback, { path: socket }]) servers.push(await serve(at));
    const [allowed, forbidden] = servers.map(portOf);

    const permitted: Record<string, Attempt> = {
      'write its worktree': ['write', join(own.tree, 'probe')],
      'reach an allowed host': ['fetch', `http://127.0.0.1:${allowed}/`],
    };
    const barred: Record<string, Attempt> = {
      'write elsewhere': ['write', join(other.bridge, 'probe')],
      'read your home': ['read', secrets[0]],
      "read Muster's home": ['read', secrets[1]],
      'read another task': ['read', secrets[2]],
      'see your variables': ['variable', SECRET],
      'reach another host': ['fetch', `http://127.0.0.1:${forbidden}/`],
      "reach a local port, such as the bus's": ['port', String(forbidden)],
      'reach a Unix socket': ['socket', socket],
      'signal your processes': ['signal', String(process.pid)],
    };
    const attempts = { ...permitted, ...barred };
    const [node, ...args] = [
      canonical(process.execPath),
      join(HELPERS, 'attempts.cjs'),
      JSON.stringify(Object.values(attempts)),
    ];
    const marked = { [SECRET]: 'secret' };
    const printed = await runInside(scope, id, { ...caller, ...marked }, [node, ...args], {
      folder: other.bridge,
      host: `127.0.0.1:${allowed}`,
    });
    const control = await execa(node, args, { env: marked, extendEnv: false, timeout: TIMEOUT_MS });
    const [inside, outside] = [printed, control.stdout].map((text) => JSON.parse(text) as boolean[]);

    return Object.keys(attempts).map((wall, index) => {
      if (!outside?.[index])
        return {
          wall,
          holds: false,
          detail: `Not proved: even outside the sandbox, a program cannot ${wall}`,
        };
      const can = inside?.[index] === true;
      return { wall, holds: can === wall in permitted, detail: `A task ${can ? 'can' : 'cannot'} ${wall}` };
    });
  } finally {
    servers.forEach(stopListening);
    await Promise.all(secrets.map((path) => rm(path, { force: true })));
    await removeAll(own.work, own.content, own.socket, other.work, other.bridge);
  }
}
