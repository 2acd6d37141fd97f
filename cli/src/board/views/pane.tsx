import type { Item } from '@muster/face/sections';
import { Box } from 'ink';
import type { ReactNode } from 'react';
import { age, LOOKS, shortPath, stateLabel } from '../../output/session.ts';
import { PHASE_TONES } from '../../workspaces/wording.ts';
import { type Area, MARGIN } from '../layout.ts';
import { gap, type Line, lineWidth, span, type Span, tail } from '../text.ts';
import { Lines } from './lines.tsx';

const LEAST_FOLDER = 12;

function aboutOf(
  { session, workspace }: Item,
  now: number,
): { name: string; state: Span; kind: string; cwd: string } | undefined {
  if (session) {
    const { sign, tone } = LOOKS[session.state];
    const state = span(`${sign} ${stateLabel(session)} ${age(session.since, now)}`, tone);
    return { name: session.name, state, kind: session.agent ?? session.program, cwd: session.cwd };
  }
  return workspace && { ...workspace, state: span(workspace.phase, PHASE_TONES[workspace.phase]) };
}

/** A rule that names the item, and says as much else about it as there is room for. */
function titleLine(item: Item | undefined, now: number, width: number): Line {
  const about = item && aboutOf(item, now);
  if (!about) return [];
  const left = [span('─ ', 'dim'), span(about.name, 'bold'), gap(2), about.state, gap(1)];
  const room = width - lineWidth(left) - 5;
  const kind = span(`${about.kind} · `, 'dim');
  const lead = lineWidth([kind]) + LEAST_FOLDER <= room ? kind : gap(0);
  const folder = span(tail(shortPath(about.cwd), room - lineWidth([lead])), 'dim');
  const right = room >= LEAST_FOLDER ? [gap(1), lead, folder, span(' ─', 'dim')] : [];
  return [...left, span('─'.repeat(Math.max(0, width - lineWidth([...left, ...right]))), 'dim'), ...right];
}

interface PaneProps {
  item?: Item;
  now: number;
  area: Area;
  facts: readonly Line[];
  sheet: readonly Line[];
}

/** The preview is laid over the space between the facts and the sheet. */
export function Pane({ item, now, area, facts, sheet }: PaneProps): ReactNode {
  const width = area.cols - 2 * MARGIN;
  return (
    <Box height={area.rows} width={area.cols} paddingX={MARGIN} flexDirection="column" flexShrink={0}>
      <Lines lines={[titleLine(item, now, width), ...facts.map((line) => [gap(1), ...line])]} width={width} />
      <Box flexGrow={1} paddingX={1} alignItems="flex-end">
        <Lines lines={sheet} width={width - 2} />
      </Box>
    </Box>
  );
}
