import { closeSync, openSync, writeFileSync } from 'node:fs';
import type { Bus } from '@muster/bus/client';
import { isErrno, messageOf, MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import type { Session } from '@muster/protocol/sessions';
import { hookSubject } from '@muster/protocol/subjects';

type Event = [time: number, kind: string, text: string];

interface Recording {
  file: string;
  keys: boolean;
  started(): void;
  /** Resolves when the user has had enough. */
  stopped: Promise<unknown>;
}

/** Writes an asciicast as it happens, so that the file is whole however the command ends. */
export async function record(
  bus: Bus,
  { id, agent }: Session,
  { file, keys, started, stopped }: Recording,
): Promise<void> {
  const tap = newId();
  const hooks: Event[] = [];
  const stopHooks = bus.subscribe(hookSubject(bus.machine, id), (message) =>
    hooks.push([Date.now(), 'h', message.string()]),
  );
  const { size, events: first } = await bus.call('terminal.tap', { id, tap, open: { keys } });
  const start = first[0]?.[0] ?? Date.now();
  const descriptor = create(file);
  let latest = start;
  const write = (events: Event[]): void => {
    const lines = [...events, ...hooks.splice(0)]
      .sort(([a], [b]) => a - b)
      .map(
        ([time, kind, text]) =>
          `${JSON.stringify([((latest = Math.max(latest, time)) - start) / 1000, kind, text])}\n`,
      );
    writeFileSync(descriptor, lines.join(''));
  };
  // Racing every call against `stopped` would keep each reply for as long as the recording runs.
  let interrupt: (() => void) | undefined;
  void stopped.then(() => interrupt?.());
  const next = (): Promise<Event[] | undefined> =>
    new Promise((resolve, reject) => {
      interrupt = () => resolve(undefined);
      bus.call('terminal.tap', { id, tap }).then(({ events }) => resolve(events), reject);
    });

  try {
    const header = {
      version: 2,
      width: size.cols,
      height: size.rows,
      timestamp: Math.floor(start / 1000),
      agent,
    };
    writeFileSync(descriptor, `${JSON.stringify(header)}\n`);
    started();
    for (let events: Event[] | undefined = first; events; events = await next()) {
      write(events);
      if (events.some(([, kind]) => kind === 'x')) break;
    }
    write([]);
  } finally {
    stopHooks();
    closeSync(descriptor);
  }
}

function create(file: string): number {
  try {
    return openSync(file, 'wx', 0o600);
  } catch (error) {
    if (isErrno(error, 'EEXIST'))
      throw new MusterError('refused', `${file} already exists. Choose another name.`);
    throw new MusterError(
      'failed',
      `Cannot write ${file} (${messageOf(error).split(',')[0]}). Choose another place.`,
    );
  }
}
