/**
 * 200 idle workspaces, or MUSTER_BENCH_WORKSPACES, of 200 folders each. The peers are what the obvious ways
 * would cost: a `git status` of each every ten seconds, and a watch on every folder. Linux only.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifPresent } from '@muster/system/files';
import { Checkout } from '../../rig/checkout.ts';
import { pidsOf } from '../../rig/services.ts';
import type { Row } from '../bench.ts';

const WORKSPACES = Number(process.env.MUSTER_BENCH_WORKSPACES ?? 200);
const FOLDERS = 200;
/** The last one that was made is read once more when its watches are in place. */
const SETTLE_MS = 10_000;
const IDLE_MS = 10_000;

/** As the kernel counts them. */
function watchesOf(pid: number) {
  const read = (fd: string) => ifPresent(() => readFileSync(`/proc/${pid}/fdinfo/${fd}`, 'latin1'));
  return readdirSync(`/proc/${pid}/fdinfo`).flatMap((fd) => read(fd)?.match(/^inotify /gm) ?? []).length;
}

export const measure: Row = async (rig) => {
  if (process.platform !== 'linux') return [];
  const files = Array.from({ length: FOLDERS }, (_, folder) => [`d${folder}/f.txt`, `${folder}\n`]);
  const app = Checkout.create(rig, 'app', Object.fromEntries(files));
  for (let count = 0; count < WORKSPACES; count++) await app.workspace(`w${count}`);
  await sleep(SETTLE_MS);

  const started = async () => JSON.parse(await rig.ok('debug', 'git')).processes;
  const before = await started();
  await sleep(IDLE_MS);
  await rig.ok('workspace', 'list');
  const processes = (await started()) - before;
  const watches = watchesOf((await pidsOf(rig)).git!);
  const limit = Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8'));
  return [
    {
      what: `${WORKSPACES} idle workspaces, git`,
      unit: 'runs',
      muster: processes,
      peer: { name: 'polling', value: WORKSPACES },
      target: { text: 'none', met: processes === 0 },
    },
    {
      what: `${WORKSPACES} idle workspaces, watches`,
      unit: 'k',
      muster: watches / 1000,
      peer: { name: 'every one', value: (WORKSPACES * FOLDERS) / 1000 },
      target: { text: `at most a quarter of the limit of ${limit}`, met: watches <= limit / 4 },
    },
  ];
};
