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

/** Starts the names under which a closing page leaves its last edits. Browsers give that storage about 5 MB. */
const PARTING = 'draft ';
const MAX_PARTING_LENGTH = 1_000_000;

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

/** What has yet to reach the database. Only the latest text of a file waits, so fast typing builds no queue. */
const unwritten = new Map<string, Draft | undefined>();
let isWriting = false;
let isFailing = false;

async function write(): Promise<void> {
  if (isWriting) return;
  isWriting = true;
  try {
    for (const [key, draft] of unwritten) {
      await (draft ? set(key, draft, storage) : del(key, storage));
      const latest = unwritten.get(key);
      unwritten.delete(key);
      if (latest !== draft) unwritten.set(key, latest);
    }
    isFailing = false;
  } catch {
    isFailing = true;
    toast('This browser cannot store unsaved edits. Save them before you leave the page.', 'bad');
  }
  isWriting = false;
}

function keep(key: string, draft: Draft | undefined): void {
  remember(key, draft);
  localStorage.removeItem(PARTING + key);
  unwritten.set(key, draft);
  void write();
}

/** Without `edit`, the draft is dropped. */
export function putDraft({ workspace, path }: Place, edit?: Pick<Draft, 'content' | 'version'>): void {
  const key = keyOf({ workspace, path });
  const draft = edit && { format: 1 as const, workspace, path, content: edit.content, version: edit.version };
  keep(key, draft);
  tabs.postMessage([key, draft]);
}

tabs.onmessage = ({ data: [key, draft] }: MessageEvent<[string, Draft | undefined]>) => remember(key, draft);

// A page that closes cannot wait for the database, so the last keys go where a write is synchronous.
addEventListener('pagehide', () => {
  for (const [key, draft] of unwritten) localStorage.setItem(PARTING + key, JSON.stringify(draft ?? null));
});

// The browser asks the user only if they would not fit there.
addEventListener('beforeunload', (event) => {
  const length = [...unwritten.values()].reduce((sum, draft) => sum + (draft?.content.length ?? 0), 0);
  if (length > (isFailing ? 0 : MAX_PARTING_LENGTH)) event.preventDefault();
});

async function load(): Promise<void> {
  const stored = await values<Draft>(storage).catch(() => []);
  const drafts = new Map(stored.map((draft) => [keyOf(draft), draft]));
  useDrafts.setState({ drafts });
  for (const [name, text] of Object.entries<string>(localStorage))
    if (name.startsWith(PARTING))
      keep(name.slice(PARTING.length), (JSON.parse(text) as Draft | null) ?? undefined);
}

void load();
