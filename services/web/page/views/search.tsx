/** One text, looked for in every conversation, terminal and workspace. */
import { revealed } from '@muster/protocol/text';
import type { Workspace } from '@muster/protocol/workspaces';
import {
  FileCode,
  type LucideIcon,
  MessageSquare,
  SearchX,
  SquareTerminal,
  StickyNote,
  TextSearch,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCall } from '../client/hooks.ts';
import { openFile } from '../columns/editor/tabs.ts';
import { openColumn } from '../columns/store.ts';
import { placeAt, useRoster } from '../state/roster.ts';
import { go } from '../state/route.ts';
import { Marked, Pending, SearchField, Section } from '../ui/lists.tsx';
import { Page } from '../ui/page.tsx';
import { Empty } from '../ui/parts.tsx';
import './views.css';

/** For each source. */
const MAX_HITS = 50;
/** The files and notes of only the newest are searched, since each costs a run of git. */
const MAX_WORKSPACES = 20;

interface Hit {
  icon: LucideIcon;
  where: string;
  line: string;
  open(): void;
}

interface HitsProps {
  title: string;
  text: string;
  hits: Hit[] | undefined;
  error: string | undefined;
  truncated?: boolean | undefined;
}

function Hits({ title, text, hits, error, truncated }: HitsProps): ReactNode {
  if (!hits) return <Pending error={error && `${title}: ${error}`} />;
  if (hits.length === 0) return null;
  return (
    <Section
      title={title}
      aside={
        (truncated || hits.length > MAX_HITS) && (
          <span className="muted small">There are more. Narrow the search.</span>
        )
      }
    >
      <ul className="list card">
        {hits.slice(0, MAX_HITS).map(({ icon: Icon, where, line, open }, index) => (
          <li key={index}>
            <button className="item hit" onClick={open}>
              <Icon className="muted" />
              <span className="grow clip">
                <Marked line={line} text={text} />
              </span>
              <span className="muted small clip">{revealed(where)}</span>
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function InWorkspace({ workspace: { id, name }, text }: { workspace: Workspace; text: string }): ReactNode {
  const { data: files, error } = useCall('workspaces.search', { workspace: id, text });
  const { data: detail, error: noNotes } = useCall('workspaces.find', { workspace: id });
  const openNotes = (): void => {
    const place = placeAt({ name: 'w', argument: id });
    go('w', id);
    if (place) openColumn(place, 'notes');
  };
  const said = [
    detail?.purpose,
    detail?.summary,
    detail?.next,
    detail?.blocker,
    ...(detail?.notes.map((note) => note.text) ?? []),
  ];
  const hits = files &&
    detail && [
      ...said
        .flatMap((each) => each?.split('\n') ?? [])
        .filter((line) => line.toLowerCase().includes(text.toLowerCase()))
        .map((line) => ({ icon: StickyNote, where: 'notes', line, open: openNotes })),
      ...files.paths.map((path) => ({
        icon: FileCode,
        where: 'file name',
        line: path,
        open: () => openFile(id, path),
      })),
      ...files.matches.map(({ path, line, text: whole }) => ({
        icon: FileCode,
        where: `${path}:${line}`,
        line: whole,
        open: () => openFile(id, path, { line }),
      })),
    ];
  return (
    <Hits
      title={`In ${name}`}
      text={text}
      hits={hits}
      error={error ?? noNotes}
      truncated={files?.truncated}
    />
  );
}

function Results({ text }: { text: string }): ReactNode {
  // As they were at the search, or each change of state would start it again.
  const [items] = useState(useRoster.getState().items);
  const names = new Map(items.flatMap(({ session }) => (session ? [[session.id, session.name]] : [])));
  const workspaces = items
    .flatMap(({ session, workspace }) => (!session && workspace) || [])
    .sort((a, b) => b.created.localeCompare(a.created));
  const said = useCall('sessions.search', { text, limit: MAX_HITS });
  const printed = useCall('pty.search', { ids: [...names.keys()], text, limit: MAX_HITS });
  const turns = said.data?.matches.map(({ id, name, role, text: line }) => ({
    icon: MessageSquare,
    where: `${name} · ${role}`,
    line,
    open: () => go('history', id),
  }));
  const lines = printed.data?.matches.map(({ id, text: line }) => ({
    icon: SquareTerminal,
    where: names.get(id) ?? id,
    line,
    open: () => go('s', id),
  }));
  return (
    <div className="results stack">
      <Hits
        title="Conversations"
        text={text}
        hits={turns}
        error={said.error}
        truncated={said.data?.truncated}
      />
      <Hits
        title="Terminals"
        text={text}
        hits={lines}
        error={printed.error}
        truncated={printed.data?.truncated}
      />
      {workspaces.slice(0, MAX_WORKSPACES).map((workspace) => (
        <InWorkspace key={workspace.id} workspace={workspace} text={text} />
      ))}
      <Empty icon={SearchX} title="Nothing has that">
        <p>The text is taken as it is, in any letter case.</p>
      </Empty>
      {workspaces.length > MAX_WORKSPACES && (
        <p className="muted small">
          Files and notes were searched in the newest {MAX_WORKSPACES} workspaces. Each editor searches its
          own.
        </p>
      )}
    </div>
  );
}

export default function Search({ argument: text }: { argument: string }): ReactNode {
  const isReady = useRoster((roster) => roster.isReady);
  return (
    <Page title="Search">
      <form role="search" className="large" action={(form) => go('search', String(form.get('text')).trim())}>
        <SearchField key={text} name="text" label="Search everywhere" autoFocus defaultValue={text} />
      </form>
      {text && isReady && <Results key={text} text={text} />}
      {!text && (
        <Empty icon={TextSearch} title="Find it, wherever it was">
          <p>
            Press Enter to look through conversations, past ones too, the output of terminals, notes and
            files.
          </p>
        </Empty>
      )}
    </Page>
  );
}
