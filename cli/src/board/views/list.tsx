import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Area } from '../layout.ts';
import type { Entry } from '../listing.ts';
import type { Board } from '../model.ts';
import { gap, type Line, span } from '../text.ts';
import { Lines } from './lines.tsx';
import { columnsOf, entryLine } from './rows.ts';

interface ListProps {
  board: Board;
  entries: readonly Entry[];
  area: Area;
  /** The pane is beside it, so its edge is drawn even when it does not scroll. */
  isDivided: boolean;
}

/** The list's right edge, with a thumb when not all of it is in sight. */
function edge(top: number, total: number, height: number, isDivided: boolean): Line[] {
  const scrolls = total > height;
  const length = scrolls ? Math.max(1, Math.round((height * height) / total)) : 0;
  const from = scrolls ? Math.round((top * (height - length)) / (total - height)) : 0;
  const track = scrolls || isDivided ? span('│', 'dim') : gap(1);
  return Array.from({ length: height }, (_, at) => [
    at >= from && at < from + length ? span('┃', 'dim') : track,
  ]);
}

export function List({ board, entries, area, isDivided }: ListProps): ReactNode {
  const { listed, top, selected } = board;
  const width = area.cols - 1;
  if (listed.length === 0) return <Lines lines={[[span(' Nothing matches.', 'dim')]]} width={width} />;
  const shown = entries.slice(top, top + area.rows);
  const columns = columnsOf(listed, width);
  const banded = shown.map((entry) => 'item' in entry && entry.item.id === selected);
  return (
    <Box height={area.rows} flexShrink={0}>
      <Lines
        lines={shown.map((entry) => entryLine(entry, board, columns, width))}
        width={width}
        banded={(at) => banded[at] === true}
      />
      <Lines lines={edge(top, entries.length, area.rows, isDivided)} width={1} />
    </Box>
  );
}
