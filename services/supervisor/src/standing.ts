import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Home } from '@muster/config/home';
import { startsOnDemand } from '@muster/protocol/services';
import { writeAtomic } from '@muster/store/atomic';
import { lockHolder } from '@muster/system/lock';

const mark = (home: Home, service: string): string => home.data('supervisor', 'standing', service);

export function setStanding(home: Home, service: string, standing: boolean): Promise<void> {
  return standing ? writeAtomic(mark(home, service), '') : rm(mark(home, service), { force: true });
}

/** One that an earlier supervisor started is adopted, even if it runs only on demand. */
export function isWantedAtStart(home: Home, name: string): boolean {
  return !startsOnDemand(name) || existsSync(mark(home, name)) || lockHolder(home.lock(name)) !== undefined;
}
