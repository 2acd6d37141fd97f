/**
 * Unsaved edits. Each goes to the browser's own storage as it is made, so it outlives a reload and any outage of
 * Muster. The browser's tabs share them.
 */
import { createStore, del, set, values } from 'idb-keyval';
import { create } from 'zustand';
import { toast } from '../../ui/toasts.tsx';

export interface Draft {
  format: 1;
  workspace: string;
  path: string;
  /** The whole file as it would be saved. */
  content: string;
  /** The version that the edits were made to. Null for a file that is not on disk. */
  version: string | null;
}

type Place = Pick<Draft, 'workspace' | 'path'>;

const storage = createStore('muster-drafts', 'drafts');
const tabs = new BroadcastChannel('drafts');
const keyOf = ({ workspace, path }: Place): string => `${workspace}/${path}`;

/** Undefined until they have been read. */
export const useDrafts = create<{ drafts?: ReadonlyMap<string, Draft> }>(() => ({}));

export const draftOf = (place: Place): Draft | undefined => useDrafts.getState().drafts?.get(keyOf(place));

export const useDraft = (place: Place): Draft | undefined =>
  useDrafts(({ drafts }) => drafts?.get(keyOf(place)));

function remember(key: string, draft: Draft | undefined): void {
  const drafts = new Map(useDrafts.getState().drafts);
  if (draft) drafts.set(key, draft);
  else drafts.delete(key);
  useDrafts.setState({ drafts });
}

const warn = (): void =>
  toast('This browser cannot store unsaved edits. Save them before you leave the page.', 'bad');

let writes = 0;

/** Without `edit`, the draft is dropped. */
export function putDraft({ workspace, path }: Place, edit?: Pick<Draft, 'content' | 'version'>): void {
  const key = keyOf({ workspace, path });
  const draft = edit && { format: 1 as const, workspace, path, content: edit.content, version: edit.version };
  remember(key, draft);
  tabs.postMessage([key, draft]);
  writes++;
  (draft ? set(key, draft, storage) : del(key, storage)).then(() => writes--, warn);
}

tabs.onmessage = ({ data: [key, draft] }: MessageEvent<[string, Draft | undefined]>) => remember(key, draft);

// The browser asks only if an edit has not reached its storage.
addEventListener(
  'beforeunload',
  (event) => writes > 0 && useDrafts.getState().drafts?.size && event.preventDefault(),
);

void values<Draft>(storage)
  .catch(() => [])
  .then((stored) => useDrafts.setState({ drafts: new Map(stored.map((draft) => [keyOf(draft), draft])) }));
