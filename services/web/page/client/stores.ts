/** What the client knows, for components to follow. */
import type { Welcome } from '@muster/protocol/bridge';
import type { ViewName, ViewRecord } from '@muster/protocol/catalog';
import { create } from 'zustand';

export interface Connection {
  /** `stale`: the web service or the bus is away, and the views are as they last were. */
  state: 'connecting' | 'live' | 'stale' | 'no-link' | 'bad-link' | 'no-storage';
  /** When it went stale. */
  since?: string;
  welcome?: Welcome;
  /** Muster was upgraded since this page was loaded. */
  isOutdated: boolean;
}

export const useConnection = create<Connection>(() => ({ state: 'connecting', isOutdated: false }));

export type Views = { [V in ViewName]?: ReadonlyMap<string, ViewRecord<V>> };

export const useViews = create<Views>(() => ({}));
