/** What is stored of a terminal, so that it is still known once it has ended or the machine has restarted. */
import { messageOf } from '@muster/protocol/errors';
import { Terminal } from '@muster/protocol/terminal';
import { setAside } from '@muster/store/atomic';
import { defineFormat } from '@muster/store/format';
import { DamagedFile, readJson, writeJson } from '@muster/store/json';
import type { Log } from '@muster/store/log';

const FORMAT = defineFormat(Terminal);

/** Never fails: a terminal goes on without its record. */
export async function saveRecord(path: string, terminal: Terminal, log: Log): Promise<void> {
  // The command line in the foreground may hold a prompt.
  await writeJson(path, FORMAT, { ...terminal, foreground: null, viewers: 0 }).catch((error: unknown) =>
    log.warn(messageOf(error)),
  );
}

export async function loadRecord(path: string, log: Log): Promise<Terminal | undefined> {
  try {
    return readJson(path, FORMAT);
  } catch (error) {
    if (error instanceof DamagedFile) await keepAside(path, log);
    else log.error(messageOf(error));
    return undefined;
  }
}

export async function keepAside(path: string, log: Log): Promise<void> {
  log.error('A damaged file was kept aside', { keptAs: await setAside(path).catch(() => path) });
}
