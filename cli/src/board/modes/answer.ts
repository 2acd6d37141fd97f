/** A dialog, shown whole and answered without attaching. */
import type { Choice } from '@muster/protocol/driving';
import type { Session } from '@muster/protocol/sessions';
import type { Size } from '@muster/protocol/terminal';
import { revealed } from '@muster/protocol/text';
import { edit, type Field, newField, textOf } from '../field.ts';
import { type Board, enter, say, type Step, submit } from '../model.ts';
import { gap, type Line, lineWidth, span, wrap } from '../text.ts';
import { labelled } from './questions.ts';
import { type Hint, keyOf, type ModeRules } from './rules.ts';
import { pagerStep, within } from './scroll.ts';

export interface AnswerMode {
  kind: 'answer';
  /** As it was when the dialog was opened here. The answer goes to that dialog or to none. */
  session: Session;
  top: number;
  /** The dialog as it was when its end was last on the screen. Nothing else can be approved. */
  read?: string;
  /** A reason to deny, or the user's own answer to a question. */
  field?: Field;
}

export const answering = (session: Session): AnswerMode => ({ kind: 'answer', session, top: 0 });

/** The session while that dialog is open. A hook may have added to what the screen said of it. */
function asking({ sessions }: Board, { session }: AnswerMode): Session | undefined {
  return sessions?.find(({ id, detail }) => id === session.id && detail?.dialog === session.detail?.dialog);
}

const isPermission = ({ session }: AnswerMode): boolean => session.state === 'permission';

function dialogLines({ detail }: Session, width: number): Line[] {
  const { text = '', tool, command, question, options = [] } = detail ?? {};
  const paragraph = (words: string, room: number, ...looks: Parameters<typeof span>[1][]): Line[] =>
    words.split('\n').flatMap((line) => wrap(revealed(line), room, ...looks));
  const asked = command
    ? [
        ...paragraph(question ?? tool ?? 'Command', width),
        ...paragraph(command, width - 2, 'bold').map((row) => [span('│ ', 'dim'), ...row]),
      ]
    : paragraph(question ?? text, width, 'bold');
  const choices = options.flatMap((label, at) =>
    paragraph(label, width - 3).map((row, part) => [
      span(part === 0 ? `${at + 1}`.padEnd(3) : '   ', 'bold', 'magenta'),
      ...row,
    ]),
  );
  return [...asked, ...(choices.length > 0 ? [[], ...choices] : [])];
}

function viewOf(board: Board, mode: AnswerMode, room: Size): { rows: Line[]; from: number; height: number } {
  const session = asking(board, mode);
  const rows = session
    ? dialogLines(session, room.cols)
    : wrap('This dialog has been settled.', room.cols, 'dim');
  const height = Math.max(0, Math.min(rows.length, room.rows - 1));
  return { rows, from: within(mode.top, rows.length, height), height };
}

function give(board: Board, mode: AnswerMode, choice: Choice): Step {
  const session = asking(board, mode);
  if (!session) return say(board, 'error', 'This dialog has been settled. Press Esc.');
  if (choice.kind !== 'deny' && mode.read !== JSON.stringify(session.detail))
    return say(board, 'error', 'Read to the end first.');
  return submit(board, { kind: 'answer', session, choice }, `Answering ${session.name}`);
}

function choiceOf(mode: AnswerMode, key: string): Choice | undefined {
  if (/^[1-9]$/.test(key)) return { kind: 'option', number: Number(key) };
  if (!isPermission(mode)) return undefined;
  return key === 'y' ? { kind: 'allow' } : key === 'n' ? { kind: 'deny' } : undefined;
}

const PERMISSION_HINTS: Hint[] = [
  ['y', 'allow once', true],
  ['n', 'deny', true],
];

export const answer: ModeRules<AnswerMode> = {
  press(board, mode, press, room) {
    const key = keyOf(press);
    if (mode.field) {
      const text = textOf(mode.field).trim();
      if (key !== 'enter' || !text) return enter(board, { ...mode, field: edit(mode.field, press) });
      return give(board, mode, isPermission(mode) ? { kind: 'deny', reason: text } : { kind: 'text', text });
    }
    if (key === 't') return enter(board, { ...mode, field: newField() });
    const choice = choiceOf(mode, key);
    if (choice) return give(board, mode, choice);
    const { rows, from, height } = viewOf(board, mode, room);
    return enter(board, { ...mode, top: within(from + pagerStep(key, height), rows.length, height) });
  },
  drawn(board, mode, room) {
    const { rows, from, height } = viewOf(board, mode, room);
    return from + height < rows.length
      ? mode
      : { ...mode, read: JSON.stringify(asking(board, mode)?.detail) };
  },
  hints(board, mode) {
    const session = asking(board, mode);
    const back: Hint = ['esc', 'back', true];
    if (!session) return [back];
    if (mode.field) return [['enter', isPermission(mode) ? 'deny' : 'answer', true], back];
    const options = Math.min(9, session.detail?.options?.length ?? 0);
    return [
      ...(isPermission(mode) ? PERMISSION_HINTS : []),
      ...(options > 0 ? [[`1-${options}`, 'choose'] as const] : []),
      ['t', isPermission(mode) ? 'deny with a reason' : 'type an answer'],
      back,
    ];
  },
  status: (_, mode, width) =>
    mode.field ? [labelled(isPermission(mode) ? 'Reason' : 'Answer', mode.field, width)] : [],
  sheet(board, mode, room) {
    const { rows, from, height } = viewOf(board, mode, room);
    const left = rows.length - from - height;
    const title = [span(`${mode.session.name} asks`, 'bold', 'magenta'), gap(1)];
    const more = [span(left > 0 ? ` ↓ ${left} more` : '', 'bold')];
    const rule = span('━'.repeat(Math.max(0, room.cols - lineWidth([...title, ...more]))), 'magenta');
    const lines = [[...title, rule, ...more], ...rows.slice(from, from + height)];
    return lines.length < room.rows ? [[], ...lines] : lines.slice(0, room.rows);
  },
};
