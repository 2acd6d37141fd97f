/** The keys of the list. The line of help and the `?` page are made from this table. */
import { newField, textOf } from '../field.ts';
import { moveSelection, withChange, withFilter } from '../listing.ts';
import { type Board, enter, unreadOf } from '../model.ts';
import { openStartForm } from '../modes/start.ts';
import type { Binding } from './binding.ts';
import * as session from './sessions.ts';
import { WORKSPACE_KEYS } from './workspaces.ts';

function motion(keys: string[], help: string, by: (board: Board) => number): Binding {
  return { keys, section: 'Look', help, run: (board) => ({ board: moveSelection(board, by(board)) }) };
}

const page = ({ size }: Board): number => Math.max(1, Math.floor(size.rows / 3));
const otherGrouping = ({ grouping }: Board): Board['grouping'] =>
  grouping === 'state' ? 'project' : 'state';

/** In the order of the line of help, which drops those at the end first. */
export const KEYS: Binding[] = [
  session.answer,
  session.carryOn,
  session.attach,
  ...WORKSPACE_KEYS,
  session.prompt,
  session.nextWaiting,
  {
    keys: ['s'],
    section: 'Manage',
    help: 'Start a session',
    hint: () => 'start',
    run: (board) => openStartForm(board, 'session'),
  },
  {
    keys: ['N'],
    section: 'Manage',
    help: 'New workspace, with an agent',
    hint: () => 'new workspace',
    run: (board) => openStartForm(board, 'workspace'),
  },
  {
    keys: ['/'],
    section: 'Look',
    help: 'Filter',
    hint: ({ listed }) => listed.length > 1 && 'filter',
    run: (board) => enter({ ...board, zoomed: false }, { kind: 'filter' }),
  },
  {
    keys: ['i'],
    section: 'Look',
    help: 'Activity',
    hint: (board) => unreadOf(board) > 0 && 'activity',
    run: (board) => enter(board, { kind: 'activity', selected: board.alerts[0]?.id }),
  },
  {
    keys: ['T'],
    section: 'Look',
    help: 'Delegated tasks',
    hint: ({ tasks }) => tasks.length > 0 && 'tasks',
    run: (board) => ({
      ...enter(board, { kind: 'tasks', selected: board.tasks[0]?.id }),
      job: { kind: 'task', errand: { do: 'wake' } },
    }),
  },
  {
    keys: ['tab'],
    section: 'Look',
    help: 'Group by project, or by state',
    hint: (board) => board.workspaces.some(({ archived }) => !archived) && `by ${otherGrouping(board)}`,
    run: (board) => ({ board: withChange(board, { grouping: otherGrouping(board) }) }),
  },
  session.markSeen,
  session.rename,
  session.kill,
  session.dismiss,
  session.watch,
  session.shell,
  motion(['down', 'j', 'ctrl-n'], 'Next', () => 1),
  motion(['up', 'k', 'ctrl-p'], 'Previous', () => -1),
  motion(['pagedown', 'ctrl-d'], 'Further down', page),
  motion(['pageup', 'ctrl-u'], 'Further up', (board) => -page(board)),
  motion(['home', 'g'], 'First', () => -Infinity),
  motion(['end', 'G'], 'Last', () => Infinity),
  session.zoom,
  {
    keys: ['esc'],
    section: 'Look',
    help: 'Leave the zoom or the filter',
    hint: ({ zoomed, filter }) => (zoomed ? 'back' : textOf(filter) !== '' && 'clear'),
    run: (board) => ({ board: board.zoomed ? { ...board, zoomed: false } : withFilter(board, newField()) }),
  },
  {
    keys: ['?'],
    section: 'Manage',
    help: 'Show these keys',
    hint: () => 'keys',
    run: (board) => enter(board, { kind: 'help', top: 0 }),
  },
  {
    keys: ['q', 'ctrl-c'],
    section: 'Manage',
    help: 'Quit; sessions keep running',
    hint: () => 'quit',
    run: (board) => ({ board, job: { kind: 'quit' } }),
  },
];

const LABELS: Record<string, string> = { up: '↑', down: '↓', pageup: 'pgup', pagedown: 'pgdn', ' ': 'space' };

export const labelOf = (key: string): string => LABELS[key] ?? key;
