/** The bot's commands. None of them runs a program or types into a shell. */
import { DURATION, toMilliseconds } from '@muster/config/setting-types';
import { MusterError } from '@muster/protocol/errors';
import type { Session } from '@muster/protocol/sessions';
import { printable, shorten } from '@muster/protocol/text';
import { explain } from './api.ts';
import { MAX_BUTTONS, sessionCard, showButton, subjectOf } from './cards.ts';
import { type Desk, PATIENT } from './link.ts';
import { DISCARD, preview } from './prompts.ts';
import type { Draft, Subject } from './state.ts';
import { ROOM } from './text.ts';

const MAX_LISTED = 30;
const TAIL_LINES = 40;
const MAX_MUTE = '30d';
/** A worktree of a large repository takes minutes. */
const CREATE_MS = 15 * 60_000;

interface Asked extends Draft {
  /** The session of the message that it replies to, else the selected one. */
  subject: Subject | null | undefined;
}

interface Command {
  usage: string;
  help: string;
  /** It changes something, so it is not done late or twice. */
  acts?: true;
  run(desk: Desk, asked: Asked): Promise<void>;
}

function named({ bus }: Desk, { text, subject }: Asked, prefix: boolean): Promise<Session> {
  const session = text || subject?.session;
  if (!session) throw new MusterError('usage', "Add a session's name. /sessions lists them.");
  return bus.call('sessions.find', { session, prefix }, PATIENT);
}

export async function show({ chat, state, settle }: Desk, session: Session): Promise<void> {
  if (session.agent) await state.change({ selected: subjectOf(session) });
  await chat.post(sessionCard(session));
  settle(session.id);
}

/** It goes on behind the poll, since a fetch and a checkout can take minutes. */
export function startWork(desk: Desk, project: string, { message, text }: Draft): void {
  const { bus, chat, state } = desk;
  const create = async (): Promise<void> => {
    const request = { project, description: text, start: {} };
    const { workspace, session, warnings } = await bus.call('workspaces.create', request, {
      timeoutMs: CREATE_MS,
    });
    const about = session?.agent ? subjectOf(session) : undefined;
    if (about) await state.change({ selected: about });
    const body = [`${workspace.project.name}, on ${workspace.branch}`, ...warnings].join('\n');
    await chat.say({ title: `Started ${workspace.name}`, body }, about, message);
  };
  desk.detach(create().catch((error: unknown) => chat.say({ body: explain(error) }, undefined, message)));
}

export const COMMANDS: Record<string, Command> = {
  sessions: {
    usage: '',
    help: 'Every session, those that need you first',
    async run({ bus, chat }) {
      const all = await bus.call('sessions.list', {}, PATIENT);
      const lines = all.slice(0, MAX_LISTED).map(({ name, state, needsYou, detail, topic }) => {
        const said = detail?.text ?? topic;
        return shorten(printable(`${needsYou ? '❗ ' : ''}${name}: ${state}${said ? `, ${said}` : ''}`), 110);
      });
      const footer = all.length > MAX_LISTED ? `and ${all.length - MAX_LISTED} more` : undefined;
      const buttons = all.slice(0, MAX_BUTTONS).map(({ id, name }) => showButton(id, name));
      await chat.post({
        text: { body: lines.join('\n') || 'No sessions. /new starts one.', footer },
        buttons,
      });
    },
  },
  status: {
    usage: '[NAME]',
    help: 'One session and what it asks. Your next words go to it',
    run: async (desk, asked) => show(desk, await named(desk, asked, true)),
  },
  tail: {
    usage: '[NAME]',
    help: 'The end of its screen',
    async run(desk, asked) {
      const session = await named(desk, asked, true);
      const { lines } = await desk.bus.call('pty.read', { id: session.id, source: 'screen' }, PATIENT);
      // A rule across a wide terminal would fill a phone's screen.
      const screen = lines.map((line) =>
        line.replace(/([─━═╌ ])\1{30,}/g, (run) => run.slice(0, 30)).trimEnd(),
      );
      const code = screen.join('\n').trimEnd().split('\n').slice(-TAIL_LINES).join('\n').slice(-ROOM);
      await desk.chat.say({ title: session.name, code: code || '(empty)' }, subjectOf(session));
    },
  },
  new: {
    usage: '[PROJECT] WORK',
    help: 'Start an agent in a new workspace',
    acts: true,
    async run(desk, { message, text }) {
      const projects = await desk.bus.call('workspaces.projects', {}, PATIENT);
      if (projects.length === 0)
        throw new MusterError(
          'not-found',
          'Muster knows no project. Run `muster project add` in a repository.',
        );
      const [, first = '', rest = ''] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
      const chosen = projects.find(({ name }) => name.toLowerCase() === first.toLowerCase());
      const draft = { message, text: chosen ? rest : text };
      if (!draft.text) throw new MusterError('usage', 'Say what the work is, as in /new Fix the login test.');
      const project = chosen ?? (projects.length === 1 ? projects[0] : undefined);
      if (project) return startWork(desk, project.id, draft);
      const buttons = projects
        .slice(0, MAX_BUTTONS)
        .map(({ id, name }) => ({ label: name, action: { kind: 'new', project: id } as const }));
      const asking = { title: 'In which project?', body: preview(draft) };
      await desk.chat.post({ text: asking, buttons: [...buttons, DISCARD], draft }, message);
    },
  },
  stop: {
    usage: '[NAME]',
    help: "Interrupt an agent's turn",
    acts: true,
    async run(desk, asked) {
      const session = await named(desk, asked, false);
      await desk.bus.call('sessions.interrupt', { session: session.id, occupant: session.occupant });
      await desk.chat.say({ footer: `Interrupted ${session.name}.` }, subjectOf(session), asked.message);
    },
  },
  mute: {
    usage: '[2h|off]',
    help: 'No alerts here, for an hour unless you say how long',
    acts: true,
    async run({ bus, chat }, { text }) {
      const length = (text || '1h').replace(/^\d+$/, '$&m');
      const ms = /^off$/i.test(text) ? 0 : toMilliseconds(length);
      if (!(ms <= toMilliseconds(MAX_MUTE)))
        throw new MusterError('usage', `Give "off", or ${DURATION}, up to ${MAX_MUTE}.`);
      const until = ms > 0 ? new Date(Date.now() + ms).toISOString() : null;
      await bus.call('notify.mute', { channel: 'telegram', until }, PATIENT);
      await chat.say({ body: until ? `Muted for ${length}. /mute off ends that.` : 'Alerts are on.' });
    },
  },
  help: { usage: '', help: 'This list', run: ({ chat }) => chat.say({ body: helpText() }) },
};

export function helpText(): string {
  const lines = Object.entries(COMMANDS).map(
    ([name, { usage, help }]) => `${`/${name} ${usage}`.trim()}: ${help}`,
  );
  const words =
    'Reply to a message to write to its agent. Other text, a photo or a file goes to the agent that you last chose.';
  return [words, '', ...lines].join('\n');
}
