/** The keys of the list. The line of help and the `?` page are made from this table. */
import type { Session } from '@muster/protocol/sessions';
import { groupOf } from '@muster/protocol/states';
import { waiting } from '../attach/alerts.ts';
import { newField, textOf } from './field.ts';
import { moveSelection, withFilter } from './listing.ts';
import { begin, type Board, enter, say, selectedOf, type Step } from './model.ts';
import { newStartForm } from './modes/start.ts';

export interface Binding {
  /** The first is the one that the line of help names. */
  keys: string[];
  section: 'Look' | 'Act' | 'Manage';
  help: string;
  /** Its word in the line of help, when it is worth a place there now. */
  hint?(board: Board): string | false | undefined;
  run(board: Board): Step;
}

interface SessionBinding extends Omit<Binding, 'hint' | 'run'> {
  hint?(session: Session): string | false;
  /** Why it cannot be done to this session, in words that follow the session's name. */
  refuses?(session: Session): string | false;
  run(board: Board, session: Session): Step;
}

/** A key that acts on the selected session. */
function onSession({ hint, refuses, run, ...rest }: SessionBinding): Binding {
  return {
    ...rest,
    hint(board) {
      const session = selectedOf(board);
      return session && !refuses?.(session) && hint?.(session);
    },
    run(board) {
      const session = selectedOf(board);
      if (!session) return { board };
      const reason = refuses?.(session);
      return reason ? say(board, 'error', `${session.name} ${reason}`) : run(board, session);
    },
  };
}

function motion(keys: string[], help: string, by: (board: Board) => number): Binding {
  return { keys, section: 'Look', help, run: (board) => ({ board: moveSelection(board, by(board)) }) };
}

const page = ({ size }: Board): number => Math.max(1, Math.floor(size.rows / 3));
const hasEnded = ({ pid }: Session): boolean => pid === null;
const waitingOn = ({ sessions = [], place }: Board): Session[] => waiting(sessions, [place.ownSession]);

/** A program that has ended cannot be attached to, so its last screen is shown in its place. */
function open(board: Board, session: Session): Step {
  if (session.state !== 'exited') return { board, job: { kind: 'attach', session } };
  const shown = { ...withFilter(board, newField()), selected: session.id, zoomed: true };
  return { board: shown, job: { kind: 'seen', session } };
}

/** In the order of the line of help, which drops those at the end first. */
export const KEYS: Binding[] = [
  onSession({
    keys: ['enter'],
    section: 'Act',
    help: 'Attach, or see how it ended',
    hint: ({ state }) => (state === 'exited' ? 'view' : 'attach'),
    run: open,
  }),
  {
    keys: ['n'],
    section: 'Act',
    help: 'Attach to the longest waiting',
    hint: (board) => waitingOn(board).length > 0 && 'next waiting',
    run(board) {
      const [first] = waitingOn(board);
      return first ? open(board, first) : say(board, 'done', 'No session needs you.');
    },
  },
  {
    keys: ['s'],
    section: 'Manage',
    help: 'Start a session',
    hint: () => 'start',
    run: (board) => ({ ...enter(board, newStartForm()), job: { kind: 'find-agents' } }),
  },
  {
    keys: ['/'],
    section: 'Look',
    help: 'Filter',
    hint: ({ sessions = [] }) => sessions.length > 1 && 'filter',
    run: (board) => enter({ ...board, zoomed: false }, { kind: 'filter' }),
  },
  onSession({
    keys: ['m'],
    section: 'Manage',
    help: 'Mark as seen',
    hint: (session) => groupOf(session) === 'unseen' && 'mark seen',
    run: (board, session) => ({ board, job: { kind: 'seen', session } }),
  }),
  onSession({
    keys: ['r'],
    section: 'Manage',
    help: 'Rename',
    hint: () => 'rename',
    run: (board, session) => enter(board, { kind: 'rename', session, field: newField(session.name) }),
  }),
  onSession({
    keys: ['x'],
    section: 'Manage',
    help: 'Kill, after a question',
    hint: () => 'kill',
    refuses: (session) => hasEnded(session) && 'is not running. Press d to dismiss it.',
    run: (board, session) =>
      enter(board, {
        kind: 'confirm',
        question: `Kill ${session.name} and all that it started?`,
        verb: 'kill',
        job: { kind: 'kill', session },
        doing: `Ending ${session.name}`,
      }),
  }),
  onSession({
    keys: ['d'],
    section: 'Manage',
    help: 'Dismiss one that has ended',
    hint: () => 'dismiss',
    refuses: (session) => !hasEnded(session) && 'is still running. Press x to end it first.',
    run: (board, session) =>
      enter(board, {
        kind: 'confirm',
        question: `Dismiss ${session.name} and delete its output?`,
        verb: 'dismiss',
        job: { kind: 'dismiss', session },
        doing: `Dismissing ${session.name}`,
      }),
  }),
  onSession({
    keys: ['w'],
    section: 'Act',
    help: 'Watch, without typing',
    refuses: (session) => hasEnded(session) && 'is not running.',
    run: (board, session) => ({ board, job: { kind: 'attach', session, watch: true } }),
  }),
  onSession({
    keys: ['t'],
    section: 'Act',
    help: 'Open a shell in its folder',
    run: (board, { cwd }) => begin(board, { kind: 'shell', cwd }, 'Opening a shell'),
  }),
  motion(['down', 'j', 'ctrl-n'], 'Next session', () => 1),
  motion(['up', 'k', 'ctrl-p'], 'Previous session', () => -1),
  motion(['pagedown', 'ctrl-d'], 'Further down', page),
  motion(['pageup', 'ctrl-u'], 'Further up', (board) => -page(board)),
  motion(['home', 'g'], 'First', () => -Infinity),
  motion(['end', 'G'], 'Last', () => Infinity),
  {
    keys: ['z', ' '],
    section: 'Look',
    help: 'Zoom the preview',
    hint: (board) => selectedOf(board) && !board.zoomed && 'zoom',
    run: (board) => ({ board: { ...board, zoomed: !board.zoomed && board.selected !== undefined } }),
  },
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
