/** The form that starts a session, or a workspace with its agent. */
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Agent } from '@muster/protocol/agents';
import type { Program } from '@muster/protocol/sessions';
import { shortPath } from '../../output/session.ts';
import { edit, type Field, fieldLine, newField, textOf, typedBy } from '../field.ts';
import { type Board, enter, say, selectedOf, type Step, submit } from '../model.ts';
import { fit, gap, type Line, lineWidth, span, tail } from '../text.ts';
import { keyOf, type ModeRules } from './rules.ts';
import { stepOf } from './scroll.ts';

type FieldName = 'prompt' | 'command' | 'folder' | 'branch' | 'name';
type Row = 'run' | 'mode' | FieldName;

export interface StartMode extends Record<FieldName, Field> {
  kind: 'start';
  makes: 'session' | 'workspace';
  /** The folder that an empty field stands for. */
  cwd: string;
  /** An agent's id, or `SHELL`, `COMMAND` or `NOBODY`. The first installed agent until the user picks. */
  run?: string;
  mode?: string;
  focus: Row;
}

interface Choice {
  value: string | undefined;
  label: string;
  about: string;
}

/** No agent's id has a space. */
const [SHELL, COMMAND, NOBODY] = ['a shell', 'a command', 'no agent'];
const BESIDES_AGENTS: Record<StartMode['makes'], Choice[]> = {
  session: [
    { value: SHELL, label: 'shell', about: 'Your own shell' },
    { value: COMMAND, label: 'command', about: 'Any command line' },
  ],
  workspace: [{ value: NOBODY, label: 'none', about: 'Only make the worktree' }],
};
/** Anything else needs a shell to be understood. */
const PLAIN_WORDS = /^[\w@%+:,./-]+(?: +[\w@%+=:,./-]+)*$/;
const WIDEST = 84;
const LABEL_WIDTH = 11;

/** With a workspace selected, a session starts in it, and a new workspace in its project. */
export function openStartForm(board: Board, makes: StartMode['makes']): Step {
  const { session, workspace } = selectedOf(board) ?? {};
  const near = makes === 'session' ? workspace?.cwd : workspace?.project.path;
  const cwd = (!session && near) || board.place.cwd;
  const blank = newField();
  const fields = { prompt: newField('', true), command: blank, folder: blank, branch: blank, name: blank };
  const focus = makes === 'session' ? 'run' : 'prompt';
  return { ...enter(board, { kind: 'start', makes, cwd, focus, ...fields }), job: { kind: 'find-agents' } };
}

const installed = ({ agents = [] }: Board): Agent[] => agents.filter(({ path }) => path !== null);

function runOf(board: Board, { run, makes }: StartMode): string {
  const ids = installed(board).map(({ id }) => id);
  if (makes === 'session') return run ?? ids[0] ?? SHELL;
  return run ?? ids.find((id) => id === board.place.workspaceAgent) ?? ids[0] ?? NOBODY;
}

const agentOf = (board: Board, form: StartMode): Agent | undefined =>
  installed(board).find(({ id }) => id === runOf(board, form));

function rowsOf(board: Board, form: StartMode): Row[] {
  const agent = agentOf(board, form);
  const mode: Row[] = agent?.modes.length ? ['mode'] : [];
  if (form.makes === 'workspace') return ['prompt', 'run', ...mode, 'folder', 'branch'];
  if (agent) return ['run', ...mode, 'prompt', 'folder', 'name'];
  return runOf(board, form) === COMMAND ? ['run', 'command', 'folder', 'name'] : ['run', 'folder', 'name'];
}

function choicesOf(board: Board, form: StartMode, row: 'run' | 'mode'): { all: Choice[]; at: number } {
  const all =
    row === 'run'
      ? [
          ...installed(board).map(({ id, label }) => ({ value: id, label: id, about: label })),
          ...BESIDES_AGENTS[form.makes],
        ]
      : [
          { value: undefined, label: 'as set up', about: "The agent's own settings decide" },
          ...(agentOf(board, form)?.modes ?? []).map(({ name, summary }) => ({
            value: name,
            label: name,
            about: summary,
          })),
        ];
  const chosen = row === 'run' ? runOf(board, form) : form.mode;
  return { all, at: all.findIndex(({ value }) => value === chosen) };
}

function programOf(board: Board, form: StartMode): Program | undefined {
  const run = runOf(board, form);
  if (run === SHELL) return { kind: 'shell' };
  const [prompt, line] = [textOf(form.prompt).trim() || undefined, textOf(form.command).trim()];
  if (run !== COMMAND) return { kind: 'agent', agent: run, mode: form.mode, prompt, args: [] };
  if (!line) return undefined;
  return { kind: 'command', command: PLAIN_WORDS.test(line) ? line.split(/ +/) : ['sh', '-c', line] };
}

function folderOf({ folder, cwd }: StartMode): string {
  return resolve(
    cwd,
    textOf(folder)
      .trim()
      .replace(/^~(?=$|\/)/, homedir),
  );
}

function create(board: Board, form: StartMode): Step {
  const description = textOf(form.prompt).trim();
  if (!description)
    return say(enter(board, { ...form, focus: 'prompt' }).board, 'error', 'Say what is to be done.');
  const agent = agentOf(board, form)?.id;
  const start = agent ? { agent, mode: form.mode } : null;
  const request = {
    project: folderOf(form),
    description,
    branch: textOf(form.branch).trim() || undefined,
    start,
  };
  return submit(board, { kind: 'workspace', errand: { do: 'create', request } }, 'Making the workspace');
}

function launch(board: Board, form: StartMode): Step {
  if (!board.agents && !form.run)
    return say(board, 'busy', 'Still looking for agents. Try again in a moment.');
  if (form.makes === 'workspace') return create(board, form);
  const program = programOf(board, form);
  if (!program)
    return say(enter(board, { ...form, focus: 'command' }).board, 'error', 'Type the command to run.');
  // With no folder of the user's choice, the service keeps an agent out of the home folder.
  const cwd = textOf(form.folder).trim() || form.cwd !== board.place.cwd ? folderOf(form) : undefined;
  const request = { program, cwd, name: textOf(form.name).trim() || undefined };
  return submit(board, { kind: 'launch', request }, `Starting ${runOf(board, form)}`);
}

/** The chosen one is in brackets, and always in sight. */
function choiceLine({ all, at }: { all: Choice[]; at: number }, width: number, focused: boolean): Line {
  const items = all.map(({ label }, index) => {
    if (index !== at) return span(` ${label} `, 'dim');
    return focused ? span(`‹${label}›`, 'bold', 'inverse') : span(`‹${label}›`, 'bold');
  });
  const first = items.findIndex((_, from) => lineWidth(items.slice(from, at + 2)) + at - from + 4 <= width);
  const from = first === -1 ? at : Math.min(first, at);
  return [span(from > 0 ? '…' : '', 'dim'), ...items.slice(from).flatMap((item) => [item, gap(1)])];
}

function placeholderOf(board: Board, form: StartMode, row: FieldName, width: number): string {
  if (row === 'command') return 'such as: npm run dev';
  if (row === 'branch') return 'named after the prompt';
  if (row === 'prompt' && form.makes === 'workspace') return 'what is to be done';
  if (row !== 'folder') return 'optional';
  const isScratch = form.makes === 'session' && agentOf(board, form) && form.cwd === homedir();
  return isScratch ? 'a new scratch folder' : tail(shortPath(form.cwd), width - 1);
}

function rowLines(board: Board, form: StartMode, row: Row, width: number): Line[] {
  const focused = row === form.focus;
  const title = row.replace(/^./, (first) => first.toUpperCase());
  const label = fit(
    [span(focused ? '❯ ' : '  ', 'bold'), span(title, focused ? 'bold' : 'dim')],
    LABEL_WIDTH,
  );
  const room = width - LABEL_WIDTH;
  if (row !== 'run' && row !== 'mode') {
    const placeholder = placeholderOf(board, form, row, room - 1);
    return [[...label, gap(1), ...fieldLine(form[row], room - 1, { placeholder, focused })]];
  }
  const choices = choicesOf(board, form, row);
  return [
    [...label, ...choiceLine(choices, room, focused)],
    [gap(LABEL_WIDTH + 1), span(choices.all[choices.at]?.about ?? '', 'dim')],
  ];
}

export const start: ModeRules<StartMode> = {
  press(board, form, press) {
    const key = keyOf(press);
    if (key === 'enter') return launch(board, form);
    const rows = rowsOf(board, form);
    const down = { tab: 1, 'shift-tab': -1 }[key] ?? stepOf(key, 0);
    if (down) {
      const focus = rows.at((rows.indexOf(form.focus) + down) % rows.length) ?? 'run';
      return enter(board, { ...form, focus });
    }
    const { focus } = form;
    if (focus !== 'run' && focus !== 'mode')
      return enter(board, { ...form, [focus]: edit(form[focus], press) });

    const across = { right: 1, left: -1 }[key];
    if (across) {
      const { all, at } = choicesOf(board, form, focus);
      return enter(board, { ...form, mode: undefined, [focus]: all.at((at + across) % all.length)?.value });
    }
    // Typing at a choice goes straight to what is to be run.
    const target = rows.find((row) => row === 'prompt' || row === 'command');
    if (!target || typedBy(press) === undefined) return { board };
    return enter(board, { ...form, focus: target, [target]: edit(form[target], press) });
  },
  hints: (_, { focus }) => [
    ['enter', 'start', true],
    ...(focus === 'run' || focus === 'mode' ? [['←→', 'choose'] as const] : []),
    ['tab', 'next field'],
    ...(focus === 'prompt' ? [['ctrl-j', 'new line'] as const] : []),
    ['esc', 'cancel', true],
  ],
  page(board, form, room) {
    const width = Math.min(room.cols, WIDEST);
    const names = rowsOf(board, form);
    const rows = names.map((row) => rowLines(board, form, row, width));
    const title = fit(
      [gap(2), span(form.makes === 'session' ? 'Start a session' : 'New workspace', 'bold')],
      width,
    );
    const airy = [title, ...rows.flatMap((lines) => [[], ...lines])];
    if (airy.length <= room.rows) return airy;
    const from = Math.max(0, names.indexOf(form.focus) - room.rows + 1);
    return rows.flatMap((lines) => lines.slice(0, 1)).slice(from);
  },
};
