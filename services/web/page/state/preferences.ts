/** What belongs to this browser alone. */
import { useSyncExternalStore } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export interface Preferences {
  theme: 'system' | 'light' | 'dark';
  /** The sidebar is folded to a rail. */
  isFolded: boolean;
  notifies: boolean;
  /** Terminals keep a copy of their rows that a screen reader can follow, which slows them. */
  readsTerminals: boolean;
}

const DEFAULTS: Preferences = { theme: 'system', isFolded: false, notifies: false, readsTerminals: false };

export const usePreferences = create(persist(() => DEFAULTS, { name: 'preferences', version: 1 }));

function mediaHook(query: string): () => boolean {
  const media = matchMedia(query);
  const subscribe = (changed: () => void): (() => void) => {
    media.addEventListener('change', changed);
    return () => media.removeEventListener('change', changed);
  };
  return () => useSyncExternalStore(subscribe, () => media.matches);
}

/** A phone, also on its side. The root element then has the class `phone`. */
export const useIsPhone = mediaHook('(max-width: 720px), (pointer: coarse) and (max-height: 500px)');
const useSystemIsDark = mediaHook('(prefers-color-scheme: dark)');

function onVisibility(changed: () => void): () => void {
  document.addEventListener('visibilitychange', changed);
  return () => document.removeEventListener('visibilitychange', changed);
}

export const useIsVisible = (): boolean => useSyncExternalStore(onVisibility, () => !document.hidden);

export function useIsDark(): boolean {
  const theme = usePreferences((preferences) => preferences.theme);
  const systemIsDark = useSystemIsDark();
  return theme === 'system' ? systemIsDark : theme === 'dark';
}
