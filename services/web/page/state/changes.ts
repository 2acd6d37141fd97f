import { useEffect, useEffectEvent, useRef } from 'react';
import { useEvent } from '../client/hooks.ts';
import type { Place } from './roster.ts';

/**
 * Calls back when a workspace's files may have changed. Git tells of those that it watches. For ignored files, and
 * a folder outside git, the hints are a session's change of state and the user's return to the window.
 */
export function useChanges({ workspace, sessions }: Place, changed: () => void): void {
  const latest = useEffectEvent(changed);
  useEvent('git.changed', ({ root }) => root === workspace?.path && changed());
  const hint = [workspace?.head, ...sessions.map(({ state }) => state)].join();
  const heard = useRef(hint);
  useEffect(() => {
    if (heard.current !== hint) latest();
    heard.current = hint;
  }, [hint]);
  useEffect(() => {
    const returned = (): void => latest();
    addEventListener('focus', returned);
    return () => removeEventListener('focus', returned);
  }, []);
}
