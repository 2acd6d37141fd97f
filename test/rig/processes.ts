import { execFileSync } from 'node:child_process';
import { identify, signal } from '@muster/system/process';
import { until } from '@muster/system/until';

/** The processes of one rig: those with its folder, which is unique, in their arguments or variables. */
export function processesIn(root: string) {
  const table = execFileSync('ps', ['axeww', '-o', 'pid=,args='], { encoding: 'utf8', maxBuffer: Infinity });
  const rows = table.split('\n').filter((row) => row.includes(`${root}/`));
  return rows.flatMap((row) => identify(Number.parseInt(row)) ?? []).filter(({ pid }) => pid !== process.pid);
}

/** Muster's processes bring each other back, so all are stopped before any is killed. */
export async function endProcessesIn(root: string) {
  const gone = await until(() => {
    const left = processesIn(root);
    for (const name of ['SIGSTOP', 'SIGKILL'] as const) for (const id of left) signal(id, name);
    return left.length === 0;
  }, 10_000);
  if (!gone) throw new Error(`Processes of ${root} would not end.`);
}
