import { CloudOff, Compass, RefreshCw } from 'lucide-react';
import { type ReactNode, useEffect, useLayoutEffect } from 'react';
import { useConnection } from '../client/stores.ts';
import { Strip } from '../columns/strip.tsx';
import { shortcutIn } from '../palette/keys.ts';
import { Palette } from '../palette/palette.tsx';
import { commandsNow } from '../palette/registry.ts';
import { openPalette, usePalette } from '../palette/store.ts';
import { useIsPhone, usePreferences } from '../state/preferences.ts';
import { usePlace, useRoster, useWaitingCount } from '../state/roster.ts';
import { useRoute } from '../state/route.ts';
import { Boundary } from '../ui/boundary.tsx';
import { Button } from '../ui/button.tsx';
import { Questions } from '../ui/dialog.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Notice } from '../ui/parts.tsx';
import { attempt, Toasts } from '../ui/toasts.tsx';
import { HOME, VIEWS } from '../views/registry.ts';
import { useNotifications } from './notifications.ts';
import { Pairing } from './pairing.tsx';
import { Sidebar } from './sidebar.tsx';
import { useTab } from './tab.ts';
import './app.css';

/** It runs before a terminal or an editor sees the key. */
function onKey(event: KeyboardEvent): void {
  const letter = shortcutIn(event);
  if (!letter || document.querySelector('dialog[open]')) return;
  const run = letter === 'K' ? openPalette : commandsNow().find(({ key }) => key === letter)?.run;
  if (!run) return;
  event.preventDefault();
  event.stopPropagation();
  void attempt(run);
}

function Banner(): ReactNode {
  const { state, since, isOutdated } = useConnection();
  if (state !== 'live')
    return (
      <Notice>
        <CloudOff />
        Muster cannot be reached.{' '}
        {since && `This is how things stood at ${new Date(since).toLocaleTimeString()}. `}Reconnecting…
      </Notice>
    );
  if (!isOutdated) return null;
  return (
    <Notice tone="accent">
      <RefreshCw />
      <span className="grow">Muster was upgraded.</span>
      <Button onClick={() => location.reload()}>Reload</Button>
    </Notice>
  );
}

/** Tells a screen reader what the tab's title shows. */
function Announcer(): ReactNode {
  const count = useWaitingCount();
  return (
    <p className="unseen" role="status">
      {count > 0 && `${count} waiting for you`}
    </p>
  );
}

function Missing(): ReactNode {
  if (!useRoster(({ isReady }) => isReady)) return null;
  return (
    <Page title="Not here">
      <Empty icon={Compass} title="There is nothing at this address">
        <p>It may have been dismissed or archived.</p>
        <Button onClick={() => openPalette()}>Go somewhere else</Button>
      </Empty>
    </Page>
  );
}

function Shell(): ReactNode {
  const route = useRoute();
  const place = usePlace();
  const isPhone = useIsPhone();
  const { query } = usePalette();
  const isList = isPhone && !route.name;
  const name = isList ? '' : route.name || HOME;
  const view = Object.hasOwn(VIEWS, name) ? VIEWS[name] : undefined;
  useTab(place?.name ?? view?.title);
  useNotifications();
  useEffect(() => {
    addEventListener('keydown', onKey, true);
    return () => removeEventListener('keydown', onKey, true);
  }, []);

  return (
    <div className="shell">
      {(isList || !isPhone) && <Sidebar place={place} view={name} />}
      <main hidden={isList}>
        {!isList && <Banner />}
        <Boundary key={place?.key ?? name}>
          {place ? <Strip place={place} /> : view ? <view.Body argument={route.argument} /> : <Missing />}
        </Boundary>
      </main>
      {isList && <Banner />}
      {query !== undefined && <Palette initial={query} />}
      <Announcer />
      <Questions />
      <Toasts />
    </div>
  );
}

export function App(): ReactNode {
  const state = useConnection((connection) => connection.state);
  const theme = usePreferences((preferences) => preferences.theme);
  const isPhone = useIsPhone();
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
    document.documentElement.classList.toggle('phone', isPhone);
  }, [theme, isPhone]);
  if (state === 'connecting')
    return (
      <p className="gate empty late" role="status">
        Connecting to Muster…
      </p>
    );
  return state === 'live' || state === 'stale' ? <Shell /> : <Pairing />;
}
