import { mkdirSync, watch } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { readStatusLine } from '@muster/agents/hooks/status-line';
import type { Stop } from '@muster/bus/client';
import type { Context } from '@muster/bus/context';
import { readText } from '@muster/store/json';
import { namesIn } from '@muster/system/files';
import type { Roster } from '../roster.ts';
import { statusLineFile, statusLineFolder } from './files.ts';

/** Takes in what each session's status line leaves in its file. The files outlast a restart, so nothing is saved. */
export function followStatusLines({ home, log }: Context, roster: Roster): Stop {
  const take = (id: string): void => {
    const record = roster.record(id);
    const text = record && readText(statusLineFile(home, id));
    const statusLine = text && readStatusLine(text);
    if (statusLine && !isDeepStrictEqual(statusLine, record.statusLine)) roster.amend(id, { statusLine });
  };
  const attempt = <T>(work: () => T): T | undefined => {
    try {
      return work();
    } catch (error) {
      log.warn('A status line could not be read', { kind: (error as Error).name });
      return undefined;
    }
  };

  const folder = statusLineFolder(home);
  const watcher = attempt(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return watch(folder, (_, name) => attempt(() => take(name ?? '')));
  });
  for (const name of namesIn(folder)) attempt(() => take(name));
  return () => watcher?.close();
}
