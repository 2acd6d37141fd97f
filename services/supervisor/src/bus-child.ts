import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Address, addressFile, readAddress } from '@muster/bus/address';
import { dial } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';
import { crashFile, withCrashFile } from '@muster/bus/revive';
import { findServer } from '@muster/bus/server-binary';
import { renderBusConfig } from '@muster/bus/server-config';
import { stopRole } from '@muster/bus/stop';
import { createStreams, type Storage } from '@muster/bus/streams';
import { setAside, writeAtomic } from '@muster/store/atomic';
import { readText } from '@muster/store/json';
import { namesIn } from '@muster/system/files';
import { tryLock } from '@muster/system/lock';
import { identify, isAlive } from '@muster/system/process';
import { until } from '@muster/system/until';
import type { NatsConnection } from '@nats-io/transport-node';
import { readCredentials } from './credentials.ts';
import type { Child } from './supervised.ts';

const START_TIMEOUT_MS = 15_000;

/**
 * The shell waits for a line before it becomes the server. That line is sent once the lock names its pid, so
 * a supervisor killed at any moment leaves no server that the next one does not know of.
 */
const GATED = 'read -r _ && exec "$0" --config "$1"';

interface Connected {
  address: Address;
  connection: NatsConnection;
}

function portIn(folder: string): number | undefined {
  const [file] = namesIn(folder);
  const port = file && /:(\d+)"/.exec(readText(join(folder, file)) ?? '')?.[1];
  return port ? Number(port) : undefined;
}

async function launch(context: Context): Promise<Address> {
  const { home, build, bus, settings } = context;
  const binary = findServer(home, settings()['bus.server']);
  if (!binary) throw new Error('nats-server was not found. `muster up` fetches it.');

  const passwords = await readCredentials(context);
  const [config, portsFolder] = [home.path('run', 'nats.conf'), home.path('run', 'ports')];
  const storeFolder = home.data('bus');
  const text = renderBusConfig(build.folder, { machine: bus.machine, passwords, portsFolder, storeFolder });
  if (readText(config) !== text) await writeAtomic(config, text);
  rmSync(portsFolder, { recursive: true, force: true });
  mkdirSync(portsFolder);

  const child = withCrashFile(home, 'bus', (stderr) =>
    spawn('/bin/sh', ['-c', GATED, binary, config], { detached: true, stdio: ['pipe', 'ignore', stderr] }),
  );
  const server = child.pid ? identify(child.pid) : undefined;
  try {
    if (!server || !tryLock(home.lock('bus'), server.pid)) throw new Error('The bus could not be started.');
    child.stdin?.write('\n');
  } finally {
    child.stdin?.end();
  }

  const port = await until(() => portIn(portsFolder) ?? !isAlive(server), START_TIMEOUT_MS);
  if (typeof port === 'number') return { machine: bus.machine, port, server, passwords };
  throw new Error(`nats-server did not start. See ${crashFile(home, 'bus')}.`);
}

async function prepare(address: Address, events: Storage): Promise<Connected> {
  const connection = await dial(address);
  try {
    await createStreams(connection, address.machine, events);
    return { address, connection };
  } catch (error) {
    await connection.close();
    throw error;
  }
}

/** The store holds only past events, so a bus that cannot start on it starts without it. */
async function startFresh(context: Context): Promise<Connected> {
  const { home, log } = context;
  const store = home.data('bus');
  const start = async (events: Storage): Promise<Connected> => {
    await stopRole(home, 'bus');
    return prepare(await launch(context), events);
  };

  try {
    return await start('file');
  } catch (cause) {
    if (!existsSync(store)) throw cause;
    await stopRole(home, 'bus');
    const keptAs = await setAside(store);
    try {
      const started = await start('file').catch(() => start('memory'));
      log.error('The store of events could not be used, and was kept aside', { keptAs, cause });
      return started;
    } catch (error) {
      // So the store was not at fault.
      rmSync(store, { recursive: true, force: true });
      renameSync(keptAs, store);
      throw error;
    }
  }
}

/** nats-server: adopted if it runs, else started. Clients get its address only once its streams exist. */
export function busChild(context: Context): Child {
  const { home } = context;
  return {
    name: 'bus',
    async start() {
      const known = readAddress(home);
      const adopted = known && (await prepare(known, 'file').catch(() => undefined));
      const { address, connection } = adopted ?? (await startFresh(context));
      if (!adopted) await writeAtomic(addressFile(home), JSON.stringify(address));
      return { pid: address.server.pid, build: null, ended: connection.closed() };
    },
  };
}
