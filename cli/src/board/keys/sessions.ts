/** The keys that act on a session. Some mean the like for a workspace. */
import { waiting } from '@muster/face/sections';
import type { Session } from '@muster/protocol/sessions';
import { groupOf, hasEnded } from '@muster/protocol/states';
import { newField } from '../field.ts';
import { goTo } from '../listing.ts';
import { begin, type Board, enter, say, type Step } from '../model.ts';
import { answering } from '../modes/answer.ts';
import { openStartForm } from '../modes/start.ts';
import { ask, type Binding, onItem } from './binding.ts';
import { deed } from './workspaces.ts';

const waitingOn = ({ sessions = [], place }: Board): Session[] => waiting(sessions, [place.ownSession]);

/** A program that has exited cannot be attached to, so its last screen is shown in its place. */
function open(board: Board, session: Session): Step {
  if (session.state !== 'exited') return { board, job: { kind: 'attach', session } };
  return { board: { ...goTo(board, session.id), zoomed: true }, job: { kind: 'seen', session } };
}

function carryOnHint({ state, agent, detail }: Session): string | false {
  if (hasEnded(state)) return (agent !== null || state === 'paused') && 'resume';
  return (state === 'interrupted' || detail?.errorKind === 'transient') && 'continue';
}

export const answer = onItem({
  keys: ['a'],
  section: 'Act',
  help: 'Answer its dialog',
  session: {
    hint: () => 'answer',
    refuses: ({ detail }) => !detail?.dialog && 'has no open dialog.',
    run: (board, session) => enter(board, answering(session)),
  },
});

export const carryOn = onItem({
  keys: ['c'],
  section: 'Act',
  help: 'Resume, or continue a turn',
  session: {
    hint: carryOnHint,
    refuses: ({ state }) =>
      !hasEnded(state) && state !== 'error' && state !== 'interrupted' && 'has no turn to continue.',
    run: (board, session) =>
      hasEnded(session.state)
        ? begin(board, { kind: 'resume', session }, `Resuming ${session.name}`)
        : begin(board, { kind: 'continue', session }, `Telling ${session.name} to go on`),
  },
});

export const attach = onItem({
  keys: ['enter'],
  section: 'Act',
  help: 'Attach, or see how it ended',
  session: { hint: ({ state }) => (state === 'exited' ? 'view' : 'attach'), run: open },
  workspace: {
    hint: ({ workspace }) => (workspace.sessions.length > 0 ? 'attach' : 'start here'),
    run(board, { workspace }) {
      const session = board.sessions?.find(({ id }) => id === workspace.sessions[0]);
      return session ? open(board, session) : openStartForm(board, 'session');
    },
  },
});

export const prompt = onItem({
  keys: ['p'],
  section: 'Act',
  help: 'Send a prompt',
  session: {
    hint: ({ state }) => state !== 'exited' && 'prompt',
    refuses: ({ agent }) => !agent && 'runs no agent. Attach to type in it.',
    run: (board, session) => enter(board, { kind: 'prompt', session, field: newField('', true) }),
  },
});

export const nextWaiting: Binding = {
  keys: ['n'],
  section: 'Act',
  help: 'Attach to the longest waiting',
  hint: (board) => waitingOn(board).some(({ id }) => id !== board.selected) && 'next waiting',
  run(board) {
    const [first] = waitingOn(board);
    return first ? open(board, first) : say(board, 'done', 'No session needs you.');
  },
};

export const markSeen = onItem({
  keys: ['m'],
  section: 'Manage',
  help: 'Mark as seen',
  session: {
    hint: (session) => groupOf(session) === 'unseen' && 'mark seen',
    run: (board, session) => ({ board, job: { kind: 'seen', session } }),
  },
  workspace: {
    hint: ({ github }) => github?.needsYou && 'mark seen',
    refuses: ({ github }) => !github?.needsYou && 'has no red build to mark.',
    run: (board, { workspace }) => ({ board, job: deed('seen', workspace) }),
  },
});

export const rename = onItem({
  keys: ['r'],
  section: 'Manage',
  help: 'Rename',
  session: {
    hint: () => 'rename',
    run: (board, session) => enter(board, { kind: 'rename', target: session, field: newField(session.name) }),
  },
  workspace: {
    run: (board, { workspace }) =>
      enter(board, { kind: 'rename', target: workspace, field: newField(workspace.name) }),
  },
});

export const kill = onItem({
  keys: ['x'],
  section: 'Manage',
  help: 'Kill, after a question',
  session: {
    hint: () => 'kill',
    refuses: ({ state }) => hasEnded(state) && 'is not running. Press d to dismiss it.',
    run(board, session) {
      const { name } = session;
      return ask(
        board,
        `Kill ${name} and all that it started?`,
        'kill',
        { kind: 'kill', session },
        `Ending ${name}`,
      );
    },
  },
});

export const dismiss = onItem({
  keys: ['d'],
  section: 'Manage',
  help: 'Dismiss, or archive a workspace',
  session: {
    hint: () => 'dismiss',
    refuses: ({ state }) => !hasEnded(state) && 'is still running. Press x to end it first.',
    run(board, session) {
      const question = `Dismiss ${session.name} and delete its output?`;
      return ask(board, question, 'dismiss', { kind: 'dismiss', session }, `Dismissing ${session.name}`);
    },
  },
  workspace: {
    run(board, { workspace }) {
      const question = `Archive ${workspace.name}? Its folder and its branch stay.`;
      return ask(board, question, 'archive', deed('archive', workspace), `Archiving ${workspace.name}`);
    },
  },
});

export const watch = onItem({
  keys: ['w'],
  section: 'Act',
  help: 'Watch, without typing',
  session: {
    refuses: ({ state }) => hasEnded(state) && 'is not running.',
    run: (board, session) => ({ board, job: { kind: 'attach', session, watch: true } }),
  },
});

const openShell = (board: Board, cwd: string): Step =>
  begin(board, { kind: 'shell', cwd }, 'Opening a shell');

export const shell = onItem({
  keys: ['t'],
  section: 'Act',
  help: 'Open a shell in its folder',
  session: { run: (board, { cwd }) => openShell(board, cwd) },
  workspace: { hint: () => 'shell', run: (board, { workspace }) => openShell(board, workspace.cwd) },
});

const zoomed = (board: Board): Board => ({ ...board, zoomed: !board.zoomed });

/** The small preview passes over many sessions, so it marks none as seen. The zoom is a deliberate look. */
export const zoom = onItem({
  keys: ['z', ' '],
  section: 'Look',
  help: 'Zoom the preview',
  session: {
    hint: () => 'zoom',
    run: (board, session) => ({
      board: zoomed(board),
      job: board.zoomed ? undefined : { kind: 'seen', session },
    }),
  },
  workspace: { run: (board) => ({ board: zoomed(board) }) },
});
