/** A place: its bar, and its columns side by side. A phone shows one at a time. */
import { Columns3, Ellipsis, GitBranch, SquareTerminal } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { openPalette } from '../palette/store.ts';
import { openShell } from '../state/actions.ts';
import { useIsPhone } from '../state/preferences.ts';
import type { Place } from '../state/roster.ts';
import { useRoute } from '../state/route.ts';
import { Button } from '../ui/button.tsx';
import { DiffSize, PullBadge, StateIcon } from '../ui/marks.tsx';
import { PageHead } from '../ui/page.tsx';
import { Empty, shortPath } from '../ui/parts.tsx';
import { ColumnFrame, ColumnTitle } from './frame.tsx';
import type { Layout } from './layout.ts';
import { COLUMNS } from './registry.ts';
import { focusColumn, layoutOf, openColumn, useLayout } from './store.ts';
import './strip.css';

function Facts({ place: { workspace, github, cwd } }: { place: Place }): ReactNode {
  const url = github?.pull?.url;
  return (
    <div className="place-facts row grow muted">
      {workspace?.branch && <GitBranch />}
      <span className="clip" title={cwd}>
        {workspace?.branch ?? shortPath(cwd)}
      </span>
      {workspace && <DiffSize diff={workspace.diff} />}
      {url && (
        <a className="row" href={url} target="_blank" rel="noreferrer">
          <PullBadge github={github} />
        </a>
      )}
    </div>
  );
}

/** A button for each column that could be opened. */
function Openers({
  place,
  layout,
  hideOpen,
}: {
  place: Place;
  layout: Layout;
  hideOpen: boolean;
}): ReactNode {
  const isOpen = (name: string): boolean => layout.columns.some(({ kind }) => kind === name);
  const kinds = Object.entries(COLUMNS).filter(
    ([name, kind]) => kind.offered(place) && !(hideOpen && isOpen(name)),
  );
  return (
    <>
      {place.sessions
        .filter(({ id }) => layout.closed.includes(id))
        .map(({ id, name, state }) => (
          <Button key={id} look="quiet" onClick={() => openColumn(place, 'terminal', { session: id })}>
            <StateIcon state={state} />
            <span className="clip">{name}</span>
          </Button>
        ))}
      {kinds.map(([name, { title, icon }]) => (
        <Button key={name} look="quiet" icon={icon} onClick={() => openColumn(place, name)}>
          {title}
        </Button>
      ))}
      <Button look="quiet" icon={SquareTerminal} onClick={() => openShell(place.cwd)}>
        New shell
      </Button>
    </>
  );
}

export function Strip({ place }: { place: Place }): ReactNode {
  const layout = useLayout(place);
  const route = useRoute();
  const isPhone = useIsPhone();
  const columns = layout.columns.flatMap((column) => {
    const kind = COLUMNS[column.kind];
    return kind ? { place, column, kind } : [];
  });

  useEffect(() => {
    if (route.name === 's') openColumn(place, 'terminal', { session: route.argument });
    else focusColumn(place, layoutOf(place).active);
  }, [route]);

  return (
    <div className="page">
      <PageHead title={place.name}>
        {isPhone ? <span className="grow" /> : <Facts place={place} />}
        {!isPhone && (
          <div className="place-openers">
            <Openers place={place} layout={layout} hideOpen={false} />
          </div>
        )}
        <Button look="quiet" icon={Ellipsis} label="More commands" onClick={() => openPalette('>')} />
      </PageHead>
      {isPhone && (
        <nav className="place-tabs" aria-label="Columns">
          {columns.map((placed) => (
            <Button
              key={placed.column.key}
              look="quiet"
              aria-pressed={placed.column.key === layout.active}
              onClick={() => focusColumn(place, placed.column.key)}
            >
              <ColumnTitle {...placed} />
            </Button>
          ))}
          <Openers place={place} layout={layout} hideOpen />
        </nav>
      )}
      <div className="strip">
        {columns
          .filter(({ column }) => !isPhone || column.key === layout.active)
          .map((placed) => (
            <ColumnFrame key={placed.column.key} layout={layout} {...placed} />
          ))}
        {columns.length === 0 && (
          <Empty icon={Columns3} title="No column is open">
            <p>Open one from the bar above.</p>
          </Empty>
        )}
      </div>
    </div>
  );
}
