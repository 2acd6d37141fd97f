import { contextOf, modelOf, subscriptionLines, tokensOf } from '@muster/face/usage';
import type { Session } from '@muster/protocol/sessions';
import { printable } from '@muster/protocol/text';
import { age, headline, LOOKS, shortPath, stateLabel } from './session.ts';
import { style } from './style.ts';
import { outputWidth, table } from './table.ts';

/** A longer folder loses its start, so that what a session asks stays in sight. */
const FOLDER_WIDTH = 28;

/** Each shows once the terminal is wide enough for it, and some session has it. */
const USAGE_COLUMNS = [
  { title: 'MODEL', cell: modelOf, from: 120 },
  { title: 'CONTEXT', cell: contextOf, from: 80 },
  { title: 'TOKENS', cell: tokensOf, from: 100 },
];

function offers(sessions: Session[]): string[] {
  return sessions
    .filter(({ state, detail }) => state === 'error' && detail?.errorKind === 'transient')
    .map(
      ({ id, name }) =>
        `${printable(name)} met an error that may have passed. \`muster continue ${id}\` tries again.`,
    );
}

export function rosterTable(sessions: Session[]): string[] {
  const width = outputWidth();
  const used = USAGE_COLUMNS.filter(
    ({ cell, from }) => width >= from && sessions.some(({ usage }) => cell(usage)),
  );
  const rows = sessions.map((session) => {
    const { sign, tone } = LOOKS[session.state];
    const name = printable(session.name);
    const folder = shortPath(session.cwd);
    return [
      session.needsYou ? style.bold(name) : name,
      style[tone](`${sign} ${stateLabel(session)}`),
      age(session.since),
      printable(session.agent ?? session.program),
      ...used.map(({ cell }) => cell(session.usage)),
      style.dim(
        width < Infinity && folder.length > FOLDER_WIDTH ? `…${folder.slice(1 - FOLDER_WIDTH)}` : folder,
      ),
      headline(session),
    ];
  });
  const head = ['NAME', 'STATE', 'FOR', 'RUNS', ...used.map(({ title }) => title), 'FOLDER', 'ABOUT'];
  return [
    ...table([head.map(style.dim), ...rows], width),
    ...[...offers(sessions), ...subscriptionLines(sessions)].map(style.dim),
  ];
}
