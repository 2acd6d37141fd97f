import type { Rig } from './rig.ts';

/** The pid of each of Muster's processes that runs, by name. */
export async function pidsOf(rig: Rig): Promise<Record<string, number>> {
  const processes = await rig.json('services');
  return Object.fromEntries(processes.filter(({ pid }) => pid).map(({ name, pid }) => [name, pid]));
}
