import type { Home } from '@muster/config/home';
import { canonical } from '@muster/system/paths';

export type Places = Record<
  | 'content'
  | 'detail'
  | 'steps'
  | 'report'
  | 'work'
  | 'site'
  | 'launch'
  | 'tree'
  | 'git'
  | 'scratch'
  | 'home'
  | 'tmp'
  | 'commit'
  | 'bridge'
  | 'socket',
  string
>;

/** Where one task's things are. The sandbox goes by real paths, so links are resolved. */
export function placesOf(home: Home, id: string): Places {
  const [content, work] = [home.data('tasks', 'content', id), canonical(home.data('tasks', 'work', id))];
  return {
    content,
    detail: `${content}/detail.json`,
    steps: `${content}/steps.jsonl`,
    report: `${content}/report.json`,
    work,
    site: `${work}/site.json`,
    launch: `${work}/launch.json`,
    // The task can write `tree` and `scratch`, and read `git`. It sees nothing else of these.
    tree: `${work}/tree`,
    git: `${work}/git`,
    scratch: `${work}/scratch`,
    home: `${work}/scratch/home`,
    tmp: `${work}/scratch/tmp`,
    commit: `${work}/commit`,
    // Holds the proxy's socket, whose path would be too long in the home.
    bridge: canonical(`/tmp/muster-task-${id}`),
    socket: home.socket(`t-${id}`),
  };
}

export const branchOf = (id: string): string => `muster-task/${id}`;
