/** Questions of one line. Each holds the session that it was opened for, wherever the selection goes. */
import type { Session } from '@muster/protocol/sessions';
import type { Workspace } from '@muster/protocol/workspaces';
import { edit, type Field, fieldLine, textOf } from '../field.ts';
import type { Job } from '../jobs/jobs.ts';
import { begin, BROWSE, enter, submit } from '../model.ts';
import { cut, type Line, lineWidth, span, wrap } from '../text.ts';
import { keyOf, type ModeRules } from './rules.ts';

export type ConfirmMode = { kind: 'confirm'; question: string; verb: string; job: Job; doing: string };
export type RenameMode = { kind: 'rename'; target: Session | Workspace; field: Field };
export type PromptMode = { kind: 'prompt'; session: Session; field: Field };

export function labelled(label: string, field: Field, width: number, placeholder?: string): Line {
  const lead = [...cut([span(label, 'bold')], Math.floor(width / 2)), span(' › ', 'dim')];
  return [...lead, ...fieldLine(field, width - lineWidth(lead), { placeholder })];
}

/** Only `y` is a yes, so that a stray Enter destroys nothing. */
export const confirm: ModeRules<ConfirmMode> = {
  press(board, { job, doing }, press) {
    const closed = enter(board, BROWSE);
    return keyOf(press).toLowerCase() === 'y' ? begin(closed.board, job, doing) : closed;
  },
  hints: (_, { verb }) => [
    ['y', verb, true],
    ['n', 'cancel', true],
  ],
  status: (_, { question }, width) => wrap(question, width, 'bold', 'yellow'),
};

export const rename: ModeRules<RenameMode> = {
  press(board, mode, press) {
    if (keyOf(press) !== 'enter') return enter(board, { ...mode, field: edit(mode.field, press) });
    const [{ target }, name] = [mode, textOf(mode.field).trim()];
    if (name === target.name) return enter(board, BROWSE);
    const job: Job =
      'project' in target
        ? { kind: 'workspace', errand: { do: 'rename', workspace: target, name } }
        : { kind: 'rename', session: target, text: name };
    return submit(board, job, `Renaming ${target.name}`);
  },
  hints: () => [
    ['enter', 'rename'],
    ['ctrl-u', 'clear'],
    ['esc', 'cancel', true],
  ],
  status: (_, { target, field }, width) => [labelled(`Rename ${target.name}`, field, width)],
};

export const prompt: ModeRules<PromptMode> = {
  press(board, mode, press) {
    const [{ session }, text] = [mode, textOf(mode.field)];
    if (keyOf(press) !== 'enter' || !text.trim())
      return enter(board, { ...mode, field: edit(mode.field, press) });
    return submit(board, { kind: 'prompt', session, text }, `Sending to ${session.name}`);
  },
  hints: () => [
    ['enter', 'send', true],
    ['ctrl-j', 'new line'],
    ['esc', 'cancel', true],
  ],
  status: (_, { session, field }, width) => [
    labelled(session.name, field, width, 'a prompt, queued if it is busy'),
  ],
};
