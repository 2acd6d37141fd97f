/** One box that goes to any session or workspace, and runs any command. */
import type { Item } from '@muster/face/sections';
import { headline } from '@muster/face/wording';
import fuzzysort from 'fuzzysort';
import { FolderGit2, Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useState } from 'react';
import { flushSync } from 'react-dom';
import { routeTo, useRoster } from '../state/roster.ts';
import { go } from '../state/route.ts';
import { Dialog } from '../ui/dialog.tsx';
import { LOOKS } from '../ui/marks.tsx';
import type { Tone } from '../ui/parts.tsx';
import { attempt } from '../ui/toasts.tsx';
import { refreshAgents } from './agents.ts';
import type { Command } from './command.ts';
import { keysOf } from './keys.ts';
import { commandsNow } from './registry.ts';
import { closePalette } from './store.ts';
import './palette.css';

type Entry = Command & { about?: string; tone?: Tone };

const MAX_SHOWN = 100;
/** With nothing typed, the commands stay in sight below the most urgent sessions. */
const FIRST_PLACES = 6;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function entryOf(item: Item): Entry {
  const { session, workspace } = item;
  const about = session ? [session.state, headline(session)] : [workspace?.project.name, workspace?.branch];
  return {
    ...(session ? LOOKS[session.state] : { icon: FolderGit2 }),
    title: (session ?? workspace)?.name ?? '',
    about: about.filter(Boolean).join(' · '),
    run: () => go(...routeTo(item)),
  };
}

function search(typed: string, items: Item[]): Entry[] {
  const query = typed.replace(/^>/, '').trim();
  const places = typed.startsWith('>') ? [] : items.map(entryOf);
  if (!query) return [...places.slice(0, FIRST_PLACES), ...commandsNow()];
  const all: Entry[] = [...places, ...commandsNow(query)];
  // A command that quotes the query, such as a search for it, always matches, so it goes last.
  const quotes = ({ title }: Entry): boolean => title.includes(`“${query}”`);
  const found = fuzzysort.go(
    query,
    all.filter((entry) => !quotes(entry)),
    { keys: ['title', 'about'], limit: MAX_SHOWN, threshold: 0.3 },
  );
  return [...found.map(({ obj }) => obj), ...all.filter(quotes)];
}

const reveal = (row: HTMLElement | null): void => void row?.scrollIntoView({ block: 'nearest' });

export function Palette({ initial }: { initial: string }): ReactNode {
  // As they were when it opened, so that nothing moves under the Enter key.
  const [items] = useState(() => useRoster.getState().items);
  const [typed, setTyped] = useState(initial);
  const [areAgentsKnown, setAgentsKnown] = useState(false);
  const entries = useMemo(() => search(typed, items), [typed, areAgentsKnown]);
  useEffect(() => void Promise.allSettled([refreshAgents()]).then(() => setAgentsKnown(true)), []);
  const [at, setAt] = useState(0);

  const choose = (entry: Entry | undefined): void => {
    if (!entry) return;
    // The dialog gives the focus back as it closes, and the command may want it.
    flushSync(closePalette);
    void attempt(entry.run);
  };
  const press = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (event.nativeEvent.isComposing || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) setAt((at + step + entries.length) % entries.length || 0);
    else choose(entries[at]);
  };

  return (
    <Dialog label="Command palette" onClose={closePalette}>
      <div className="palette-box row">
        <Search className="muted" />
        <input
          className="grow"
          role="combobox"
          aria-label="Session, workspace or command"
          aria-expanded={entries.length > 0}
          aria-controls="palette-list"
          aria-activedescendant={entries.length > 0 ? `palette-${at}` : undefined}
          placeholder="Go to a session or workspace, or type > for commands"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          value={typed}
          onChange={({ target: { value } }) => {
            setTyped(value);
            setAt(0);
          }}
          onKeyDown={press}
        />
      </div>
      <ul
        id="palette-list"
        className="palette-list"
        role="listbox"
        aria-label="Results"
        hidden={entries.length === 0}
      >
        {entries.map((entry, index) => (
          <li
            key={index}
            ref={index === at ? reveal : undefined}
            id={`palette-${index}`}
            className="row"
            role="option"
            aria-selected={index === at}
            onPointerMove={() => setAt(index)}
            onClick={() => choose(entry)}
          >
            <entry.icon className="toned" data-tone={entry.tone ?? 'muted'} />
            <span className="clip">{entry.title}</span>
            <span className="grow clip muted small">{entry.about}</span>
            {entry.key && <kbd>{keysOf(entry.key)}</kbd>}
          </li>
        ))}
      </ul>
      {entries.length === 0 && (
        <p className="dialog-body muted" role="status">
          Nothing matches.
        </p>
      )}
    </Dialog>
  );
}
