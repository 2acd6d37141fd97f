import type { Session } from '@muster/protocol/sessions';
import { printable } from '@muster/protocol/text';
import { age, headline, LOOKS, shortPath, stateLabel } from './session.ts';
import { style } from './style.ts';
import { outputWidth, table } from './table.ts';

/** A longer folder loses its start, so that what a session asks stays in sight. */
const FOLDER_WIDTH = 28;

export function rosterTable(sessions: Session[]): string[] {
  const width = outputWidth();
  const rows = sessions.map((session) => {
    const { sign, tone } = LOOKS[session.state];
    const name = printable(session.name);
    const folder = shortPath(session.cwd);
    return [
      session.needsYou ? style.bold(name) : name,
      style[tone](`${sign} ${stateLabel(session)}`),
      age(session.since),
      printable(session.agent ?? session.program),
      style.dim(
        width < Infinity && folder.length > FOLDER_WIDTH ? `…${folder.slice(1 - FOLDER_WIDTH)}` : folder,
      ),
      headline(session),
    ];
  });
  return table([['NAME', 'STATE', 'FOR', 'RUNS', 'FOLDER', 'ABOUT'].map(style.dim), ...rows], width);
}
