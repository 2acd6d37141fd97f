/** Follows what the services publish. */
import type { Bus, Stop } from '@muster/bus/client';
import { watchView } from '@muster/bus/views';
import type { ViewName, ViewRecord } from '@muster/protocol/catalog';
import { byUrgency } from '@muster/protocol/states';
import type { Records } from './model.ts';
import { byAttention } from './modes/tasks.ts';

/** Changes are gathered for this long, so that a busy roster costs few frames. */
const GATHER_MS = 50;

export function followRecords(bus: Bus, changed: (change: Partial<Records>) => void): Stop {
  const stale = new Set<() => Partial<Records>>();
  let gathering: NodeJS.Timeout | undefined;

  const flush = (): void => {
    clearTimeout(gathering);
    gathering = undefined;
    const parts = [...stale].map((read) => read());
    stale.clear();
    changed(Object.assign({}, ...parts) as Partial<Records>);
  };

  function follow<V extends ViewName>(
    view: V,
    toChange: (records: ReadonlyMap<string, ViewRecord<V>>) => Partial<Records>,
  ): Stop {
    let isReady = false;
    const read = (): Partial<Records> => toChange(records);
    const { records, ready, stop } = watchView(bus, view, () => {
      if (!isReady) return;
      stale.add(read);
      gathering ??= setTimeout(flush, GATHER_MS);
    });
    void ready.then(() => {
      isReady = true;
      stale.add(read);
      flush();
    });
    return stop;
  }

  const stops = [
    follow('sessions', (all) => ({ sessions: [...all.values()].sort(byUrgency) })),
    follow('workspaces', (all) => ({ workspaces: [...all.values()] })),
    follow('pulls', (all) => ({ pulls: new Map(all) })),
    follow('activity', (all) => ({
      alerts: [...all.values()].sort((a, b) => Date.parse(b.time) - Date.parse(a.time)),
    })),
    follow('tasks', (all) => ({ tasks: [...all.values()].sort(byAttention) })),
    follow('prompts', (all) => ({ prompts: [...all.values()] })),
  ];
  return () => {
    for (const stop of stops) stop();
    clearTimeout(gathering);
  };
}
