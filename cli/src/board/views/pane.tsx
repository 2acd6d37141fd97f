import type { Session } from '@muster/protocol/sessions';
import { Box } from 'ink';
import type { ReactNode } from 'react';
import { age, LOOKS, shortPath, stateLabel } from '../../output/session.ts';
import { type Area, MARGIN } from '../layout.ts';
import { gap, type Line, lineWidth, span, tail } from '../text.ts';
import { Lines } from './lines.tsx';

const LEAST_FOLDER = 12;

/** A rule that names the session, and says as much else about it as there is room for. */
function titleLine(session: Session, now: number, width: number): Line {
  const { sign, tone } = LOOKS[session.state];
  const state = span(`${sign} ${stateLabel(session)} ${age(session.since, now)}`, tone);
  const left = [span('─ ', 'dim'), span(session.name, 'bold'), gap(2), state, gap(1)];
  const room = width - lineWidth(left) - 5;
  const facts = [session.agent ?? session.program];
  while (facts.length > 0 && lineWidth([span(facts.join(' · '))]) + LEAST_FOLDER + 3 > room) facts.pop();
  const lead = span(facts.map((fact) => `${fact} · `).join(''), 'dim');
  const folder = span(tail(shortPath(session.cwd), room - lineWidth([lead])), 'dim');
  const right = room >= LEAST_FOLDER ? [gap(1), lead, folder, span(' ─', 'dim')] : [];
  return [...left, span('─'.repeat(Math.max(0, width - lineWidth([...left, ...right]))), 'dim'), ...right];
}

interface PaneProps {
  session?: Session;
  now: number;
  area: Area;
  sheet: readonly Line[];
}

/** The preview is laid over the space between the title and the sheet. */
export function Pane({ session, now, area, sheet }: PaneProps): ReactNode {
  const width = area.cols - 2 * MARGIN;
  return (
    <Box height={area.rows} width={area.cols} paddingX={MARGIN} flexDirection="column" flexShrink={0}>
      <Lines lines={[session ? titleLine(session, now, width) : []]} width={width} />
      <Box flexGrow={1} paddingX={1} alignItems="flex-end">
        <Lines lines={sheet} width={width - 2} />
      </Box>
    </Box>
  );
}
