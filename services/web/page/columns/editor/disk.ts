import { isMusterError, messageOf } from '@muster/protocol/errors';
import { useEffect, useRef, useState } from 'react';
import { bus } from '../../client/bus.ts';
import { draftOf, putDraft } from './drafts.ts';

/** A file as the service last told of it. A null version means that it is not there. */
export interface Disk {
  version: string | null;
  content: string;
  image?: string | null;
  /** Why it cannot be opened. */
  refusal?: string;
}

const AGAIN = { repeatable: true };

/** Reads a file at each new `round` and after each reconnect, but not while `round` is undefined. */
export function useDisk(
  workspace: string,
  path: string,
  round: number | undefined,
): { disk: Disk | undefined; save(): Promise<void> } {
  const [disk, setDisk] = useState<Disk>();
  /** Counts reads and saves, so that an answer which was overtaken is dropped. */
  const turn = useRef(0);
  const known = useRef<Disk>(undefined);
  const saving = useRef(Promise.resolve());

  const learn = (found: Disk): void => {
    setDisk((known.current = found));
    if (found.version !== null && draftOf({ workspace, path })?.content === found.content)
      putDraft({ workspace, path });
  };

  const read = async (): Promise<void> => {
    const mine = ++turn.current;
    try {
      const { content, ...found } = await bus.call(
        'workspaces.read',
        { workspace, path, known: known.current?.version ?? undefined },
        AGAIN,
      );
      if (mine === turn.current && content !== null) learn({ ...found, content });
    } catch (error) {
      const isGone = isMusterError(error, 'not-found');
      // An outage leaves the file as it was shown.
      if (mine === turn.current && (isGone || isMusterError(error, 'refused') || !known.current))
        learn({ version: null, content: '', refusal: isGone ? undefined : messageOf(error) });
    }
  };

  const write = async (): Promise<void> => {
    const sent = draftOf({ workspace, path });
    if (!sent) return;
    try {
      const { version } = await bus.call(
        'workspaces.save',
        { workspace, path, text: sent.content, version: sent.version },
        AGAIN,
      );
      turn.current++;
      // What was typed in the meantime builds on what was saved.
      const latest = draftOf({ workspace, path });
      if (latest) putDraft(latest, { content: latest.content, version });
      learn({ version, content: sent.content });
    } catch (error) {
      void read();
      throw error;
    }
  };

  useEffect(() => (round === undefined ? undefined : bus.whileConnected(() => void read())), [round]);
  return { disk, save: () => (saving.current = saving.current.then(write, write)) };
}
