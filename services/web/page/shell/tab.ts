/** The tab's title and icon, and an installed app's badge, count what needs the user. */
import { useEffect } from 'react';
import { useConnection } from '../client/stores.ts';
import { useWaitingCount } from '../state/roster.ts';

function countIcon(count: number): string {
  const text = `<text x="32" y="48" text-anchor="middle" font-family="sans-serif" font-size="44" font-weight="700">${count > 9 ? '9+' : count}</text>`;
  const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64"><rect width="64" height="64" rx="14" fill="#fbbf4a"/>${text}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(icon)}`;
}

export function useTab(title: string | undefined): void {
  const count = useWaitingCount();
  const isStale = useConnection(({ state }) => state !== 'live');
  useEffect(() => {
    document.title =
      (count > 0 ? `(${count}) ` : '') + [isStale && 'Offline', title, 'Muster'].filter(Boolean).join(' · ');
  }, [count, isStale, title]);
  useEffect(() => {
    document
      .querySelector('link[rel=icon]')
      ?.setAttribute('href', count > 0 ? countIcon(count) : '/icon.svg');
    if ('setAppBadge' in navigator) void Promise.allSettled([navigator.setAppBadge(count)]);
  }, [count]);
}
