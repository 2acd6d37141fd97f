import { hasEnded } from '@muster/protocol/states';
import {
  ArrowLeft,
  ArrowRight,
  BellRing,
  CircleStop,
  List,
  Moon,
  OctagonPause,
  PanelLeft,
  Pencil,
  Play,
  SquareTerminal,
  Sun,
  SunMoon,
  Trash2,
  X,
} from 'lucide-react';
import { bus } from '../client/bus.ts';
import { closeColumn } from '../columns/frame.tsx';
import { moved } from '../columns/layout.ts';
import { COLUMNS } from '../columns/registry.ts';
import { focusColumn, layoutOf, openColumn, rearrange } from '../columns/store.ts';
import { dismiss, goToNextWaiting, kill, openShell, rename, resume } from '../state/actions.ts';
import { usePreferences } from '../state/preferences.ts';
import { go } from '../state/route.ts';
import { VIEWS } from '../views/registry.ts';
import type { Command, Commands } from './command.ts';

export const sessionCommands: Commands = ({ place }) => {
  const general = [
    { title: 'Go to the next waiting', icon: BellRing, key: 'N', run: goToNextWaiting },
    { title: 'New shell', icon: SquareTerminal, key: 'T', run: () => openShell(place?.cwd) },
  ];
  const layout = place && layoutOf(place);
  const shown = layout?.columns.find(({ key }) => key === layout.active)?.params.session;
  const session = place?.sessions.find(({ id }) => id === shown);
  if (!session) return general;
  const { id, name, state, agent } = session;
  const interrupt = (): Promise<unknown> => bus.call('sessions.interrupt', { session: id });
  return [
    ...general,
    state === 'working' &&
      agent !== null && { title: `Interrupt ${name}`, icon: OctagonPause, run: interrupt },
    hasEnded(state) && { title: `Resume ${name}`, icon: Play, run: () => resume(session) },
    { title: `Rename ${name}`, icon: Pencil, run: () => rename(session) },
    hasEnded(state)
      ? { title: `Dismiss ${name}`, icon: Trash2, run: () => dismiss(session) }
      : { title: `End ${name}`, icon: CircleStop, run: () => kill(session) },
  ];
};

export const columnCommands: Commands = ({ place }) => {
  if (!place) return [];
  const { columns, active } = layoutOf(place);
  const at = columns.findIndex(({ key }) => key === active);
  const openers = Object.entries(COLUMNS)
    .filter(([, kind]) => kind.offered(place))
    .map(([name, { title, icon, key }]) => ({
      title: `Open the ${title.toLowerCase()}`,
      icon,
      key,
      run: () => openColumn(place, name),
    }));
  if (!active) return openers;
  const sideways = (
    side: string,
    to: number,
    icon: Command['icon'],
    key: string,
  ): (Command | undefined)[] => {
    const move = (): void => rearrange(place, (layout) => moved(layout, active, to));
    const focus = (): void => focusColumn(place, columns.at(to % columns.length)?.key);
    return [
      { title: `Go to the column on the ${side}`, icon, key, run: focus },
      columns[to] && { title: `Move the column ${side}`, icon, run: move },
    ];
  };
  return [
    ...openers,
    ...sideways('left', at - 1, ArrowLeft, 'H'),
    ...sideways('right', at + 1, ArrowRight, 'L'),
    { title: 'Close the column', icon: X, key: 'X', run: () => closeColumn(place, active) },
  ];
};

const THEMES = [
  ['light', Sun],
  ['dark', Moon],
  ['system', SunMoon],
] as const;

function focusSidebar(): void {
  const link = (selector: string): HTMLElement | null => document.querySelector(`.sidebar ${selector}`);
  (link('[aria-current="page"]') ?? link('a'))?.focus();
}

export const pageCommands: Commands = () => {
  const { theme: current, isFolded } = usePreferences.getState();
  return [
    ...Object.entries(VIEWS).map(([name, { title, icon, key }]) => ({
      title,
      icon,
      key,
      run: () => go(name),
    })),
    { title: 'Go to the sidebar', icon: List, key: 'S', run: focusSidebar },
    {
      title: isFolded ? 'Unfold the sidebar' : 'Fold the sidebar',
      icon: PanelLeft,
      key: 'B',
      run: () => usePreferences.setState({ isFolded: !isFolded }),
    },
    ...THEMES.map(
      ([theme, icon]) =>
        theme !== current && {
          title: `Use the ${theme} theme`,
          icon,
          run: () => usePreferences.setState({ theme }),
        },
    ),
  ];
};
