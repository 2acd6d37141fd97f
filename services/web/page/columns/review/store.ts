/** What the reviewer has done so far, by workspace. It is kept in this browser, and shared by its tabs. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Comment } from './comments.ts';

interface Progress {
  comments: Comment[];
  /** For each path, a digest of the diff that was marked as read. */
  read: Record<string, number>;
  /** The task that last explained the branch, and a digest of the diff that it saw. */
  explained?: { task: string; digest: number };
}

const FRESH: Progress = { comments: [], read: {} };
/** Past it, the review that was touched longest ago is forgotten. */
const MAX_REVIEWS = 100;

const useReviews = create(persist((): Record<string, Progress> => ({}), { name: 'reviews', version: 1 }));
addEventListener('storage', ({ key }) => key === 'reviews' && void useReviews.persist.rehydrate());

export const useProgress = (workspace: string): Progress => useReviews((all) => all[workspace] ?? FRESH);

function change(workspace: string, how: (progress: Progress) => Partial<Progress>): void {
  const { [workspace]: old = FRESH, ...others } = useReviews.getState();
  const kept = Object.fromEntries(Object.entries(others).slice(1 - MAX_REVIEWS));
  useReviews.setState({ ...kept, [workspace]: { ...old, ...how(old) } }, true);
}

export function putComment(workspace: string, comment: Comment): void {
  change(workspace, ({ comments }) => ({
    comments: comments.some(({ id }) => id === comment.id)
      ? comments.map((each) => (each.id === comment.id ? comment : each))
      : [...comments, comment],
  }));
}

/** One that was reworded in the meantime stays. */
export function dropComments(workspace: string, gone: Comment[]): void {
  change(workspace, ({ comments }) => ({
    comments: comments.filter((each) => !gone.some(({ id, text }) => id === each.id && text === each.text)),
  }));
}

export function markRead(workspace: string, path: string, digest: number | undefined): void {
  change(workspace, ({ read: { [path]: _old, ...read } }) => ({
    read: digest === undefined ? read : { ...read, [path]: digest },
  }));
}

export function noteExplained(workspace: string, explained: Progress['explained']): void {
  change(workspace, () => ({ explained }));
}

/** FNV-1a. It only has to notice that a diff is no longer the one that was read. */
export function digestOf(text: string): number {
  let hash = 0x81_1c_9d_c5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01_00_01_93);
  return hash;
}
