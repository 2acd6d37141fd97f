import { type Item, type Section, sectionsOf } from '@muster/face/sections';
import { PanelLeft, Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId } from 'react';
import { PALETTE_KEYS } from '../palette/keys.ts';
import { openPalette } from '../palette/store.ts';
import { useIsPhone, usePreferences } from '../state/preferences.ts';
import { type Place, useRoster, useWaitingCount } from '../state/roster.ts';
import { href } from '../state/route.ts';
import { Button } from '../ui/button.tsx';
import { VIEWS } from '../views/registry.ts';
import { SessionCard, WorkspaceCard } from './cards.tsx';
import './sidebar.css';

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

function walk(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('a, button')];
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
}

function Group({ section, place }: { section: Section; place: Place | undefined }): ReactNode {
  const id = useId();
  const { items } = useRoster.getState();
  const card = ({ session, workspace, github, nested }: Item): ReactNode => {
    if (session)
      return <SessionCard session={session} isNested={nested} isCurrent={place?.key === `s/${session.id}`} />;
    const first = items.find((item) => item.workspace === workspace)?.session;
    return (
      workspace && (
        <WorkspaceCard
          workspace={workspace}
          github={github}
          session={first}
          isCurrent={place?.workspace === workspace}
        />
      )
    );
  };
  // A workspace's card stands for its only session.
  const shown = section.items.filter(({ nested, workspace }) => !nested || workspace?.sessions.length !== 1);
  return (
    <div className="sidebar-group" data-urgent={section.isUrgent}>
      <h2 id={id} className="clip">
        {section.title}
      </h2>
      <ul aria-labelledby={id}>
        {shown.map((item) => (
          <li key={item.id}>{card(item)}</li>
        ))}
      </ul>
    </div>
  );
}

export function Sidebar({ place, view }: { place: Place | undefined; view: string }): ReactNode {
  const { items, isReady } = useRoster();
  const isPhone = useIsPhone();
  const isFolded = usePreferences((preferences) => preferences.isFolded) && !isPhone;
  const waiting = useWaitingCount();
  const links = (where: 'top' | 'bottom'): ReactNode =>
    Object.entries(VIEWS)
      .filter(([, { sidebar }]) => sidebar === where)
      .map(([name, { title, icon: Icon }]) => (
        <a
          key={name}
          className="sidebar-link"
          href={href(name)}
          title={title}
          aria-current={name === view ? 'page' : undefined}
        >
          <Icon />
          <span className={where === 'top' && !isFolded ? 'grow' : 'unseen'}>{title}</span>
          {name === 'inbox' && waiting > 0 && <span className="sidebar-count">{waiting}</span>}
        </a>
      ));

  return (
    <nav className={isFolded ? 'sidebar rail' : 'sidebar'} aria-label="Sidebar" onKeyDown={walk}>
      <div className="sidebar-head row">
        {!isFolded && <img src="/icon.svg" alt="" width={20} height={20} />}
        {!isFolded && <strong className="grow">Muster</strong>}
        {!isPhone && (
          <Button
            look="quiet"
            icon={PanelLeft}
            label={isFolded ? 'Unfold the sidebar' : 'Fold the sidebar'}
            onClick={() => usePreferences.setState({ isFolded: !isFolded })}
          />
        )}
      </div>
      <div className="sidebar-top">
        <button className="sidebar-link" title="Go to or run anything" onClick={() => openPalette()}>
          <Search />
          <span className={isFolded ? 'unseen' : 'grow'}>Go to…</span>
          {!isFolded && <kbd>{PALETTE_KEYS}</kbd>}
        </button>
        {links('top')}
      </div>
      <div className="sidebar-list">
        {sectionsOf(items, 'project').map((section) => (
          <Group
            key={section.isUrgent ? '' : (section.items[0]?.workspace?.project.id ?? section.title)}
            section={section}
            place={place}
          />
        ))}
        {isReady && items.length === 0 && !isFolded && (
          <p className="sidebar-empty muted small">Your workspaces and sessions will be listed here.</p>
        )}
      </div>
      <div className="sidebar-foot">{links('bottom')}</div>
    </nav>
  );
}
