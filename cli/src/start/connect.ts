import { readAddress } from '@muster/bus/address';
import { Bus } from '@muster/bus/client';
import { reviveSupervisor } from '@muster/bus/revive';
import { currentBuild, isNewer, ownBuild } from '@muster/config/builds';
import type { Home } from '@muster/config/home';
import { lockHolder } from '@muster/system/lock';

/** The bus of this home. Muster is started first if it is down, and upgraded if this build is newer. */
export async function connect(home: Home): Promise<Bus> {
  const up =
    readAddress(home) && lockHolder(home.lock('supervisor')) && !isNewer(ownBuild(), currentBuild(home));
  if (!up) await (await import('./start.ts')).start(home);
  return Bus.of(home, { revive: () => void Promise.allSettled([reviveSupervisor(home)]) });
}
