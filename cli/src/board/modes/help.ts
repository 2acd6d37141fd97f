/** The `?` page. */
import type { State } from '@muster/protocol/states';
import { LOOKS } from '../../output/session.ts';
import type { Binding } from '../keys/binding.ts';
import { KEYS, labelOf } from '../keys/keys.ts';
import { type Board, BROWSE, enter } from '../model.ts';
import { fit, type Line, span } from '../text.ts';
import { keyOf, type ModeRules } from './rules.ts';
import { pagerStep, within } from './scroll.ts';

export type HelpMode = { kind: 'help'; top: number };

const COLUMN = 44;
const ATTACHED = [
  ['d', 'Detach, back to the board'],
  ['n', 'Next waiting session'],
  ['p', 'Previous session'],
  ['s', 'Switch to another'],
  ['t', 'Shell in the same folder'],
] as const;

const row = (keys: string, does: string): Line => [...fit([span(keys, 'bold')], 10), span(does)];
const section = (title: string, rows: Line[]): Line[] => [[span(title.toUpperCase(), 'dim')], ...rows, []];

function keySection(title: Binding['section']): Line[] {
  const label = (keys: string[]): string =>
    keys
      .filter((key) => !key.startsWith('ctrl-'))
      .map(labelOf)
      .join(' ');
  const bindings = KEYS.filter((binding) => binding.section === title);
  return section(
    title,
    bindings.map(({ keys, help }) => row(label(keys), help)),
  );
}

function legend(): Line[] {
  const signs = (Object.keys(LOOKS) as State[]).map((state) =>
    fit([span(`${LOOKS[state].sign} `, LOOKS[state].tone), span(state)], 15),
  );
  return signs.flatMap((sign, at) => (at % 2 === 0 ? [[...sign, ...(signs[at + 1] ?? [])]] : []));
}

/** In as many columns as fit, up to three. */
function helpLines({ place }: Board, width: number): Line[] {
  const [act, look, manage] = [keySection('Act'), keySection('Look'), keySection('Manage')];
  const workspace = keySection('Workspace');
  const attached = section(
    `While attached: ${place.prefix} then`,
    ATTACHED.map(([key, does]) => row(key, does)),
  );
  const signs = section('States', legend());
  const arrangements = [
    [
      [act, workspace],
      [look, signs],
      [manage, attached],
    ],
    [
      [act, manage, workspace],
      [look, attached, signs],
    ],
  ];
  const fitting = arrangements.find(({ length }) => length * COLUMN - 6 <= width);
  const columns = (fitting ?? [[act, manage, workspace, look, attached, signs]]).map((each) => each.flat());
  const height = Math.max(...columns.map(({ length }) => length)) - 1;
  return Array.from({ length: height }, (_, at) =>
    columns.flatMap((lines, index) =>
      index === columns.length - 1 ? (lines[at] ?? []) : fit(lines[at] ?? [], COLUMN),
    ),
  );
}

export const help: ModeRules<HelpMode> = {
  press(board, mode, press, { cols, rows }) {
    const step = pagerStep(keyOf(press), rows);
    return enter(
      board,
      step ? { ...mode, top: within(mode.top + step, helpLines(board, cols).length, rows) } : BROWSE,
    );
  },
  hints: () => [
    ['↑↓', 'scroll'],
    ['esc', 'back', true],
  ],
  page(board, { top }, { cols, rows }) {
    const lines = helpLines(board, cols);
    return lines.slice(within(top, lines.length, rows));
  },
};
