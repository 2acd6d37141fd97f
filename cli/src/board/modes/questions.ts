/** Questions of one line. Each holds the session that it was opened for, wherever the selection goes. */
import type { Session } from '@muster/protocol/sessions';
import { edit, type Field, fieldLine, textOf } from '../field.ts';
import type { Job } from '../jobs.ts';
import { begin, BROWSE, enter, submit } from '../model.ts';
import { cut, type Line, lineWidth, span, wrap } from '../text.ts';
import { keyOf, type ModeRules } from './rules.ts';

export type ConfirmMode = { kind: 'confirm'; question: string; verb: string; job: Job; doing: string };
export type RenameMode = { kind: 'rename'; session: Session; field: Field };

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
    ['n', 'keep it', true],
  ],
  status: (_, { question }, width) => wrap(question, width, 'bold', 'red'),
};

export const rename: ModeRules<RenameMode> = {
  press(board, mode, press) {
    if (keyOf(press) !== 'enter') return enter(board, { ...mode, field: edit(mode.field, press) });
    const [{ session }, name] = [mode, textOf(mode.field).trim()];
    if (name === session.name) return enter(board, BROWSE);
    return submit(board, { kind: 'rename', session, name }, `Renaming ${session.name}`);
  },
  hints: () => [
    ['enter', 'rename'],
    ['ctrl-u', 'clear'],
    ['esc', 'cancel', true],
  ],
  status: (_, { session, field }, width) => [labelled(`Rename ${session.name}`, field, width)],
};
