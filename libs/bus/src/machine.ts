/**
 * The machine's id is part of every subject, and running hosts keep the one they started with. So it is
 * the name of an empty file, where no damaged or half-written content can change it.
 */
import type { Home } from '@muster/config/home';
import { MusterError } from '@muster/protocol/errors';
import { newId } from '@muster/protocol/ids';
import { writeAtomic } from '@muster/store/atomic';
import { namesIn } from '@muster/system/files';

const find = (home: Home): string | undefined =>
  namesIn(home.path('machine')).find((name) => /^[a-z0-9]+$/.test(name));

/** The caller holds the launch lock. */
export async function createMachine(home: Home): Promise<void> {
  if (!find(home)) await writeAtomic(home.path('machine', newId()), '');
}

export function readMachine(home: Home): string {
  const machine = find(home);
  if (machine) return machine;
  throw new MusterError('unavailable', `Muster is not set up in ${home.root}. Run \`muster up\`.`);
}
