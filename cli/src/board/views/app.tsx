import { Box } from 'ink';
import type { ReactNode } from 'react';
import { type Layout, MARGIN } from '../layout.ts';
import { type Board, selectedOf } from '../model.ts';
import { rulesOf } from '../modes/modes.ts';
import { lineWidth } from '../text.ts';
import { headerLine, helpLine } from './bars.ts';
import { Lines, PaletteContext } from './lines.tsx';
import { List } from './list.tsx';
import { Pane } from './pane.tsx';
import { welcome } from './welcome.ts';

/** A form, a text or the welcome, a little above the middle. */
function Page({ board, layout: { body: area, room } }: { board: Board; layout: Layout }): ReactNode {
  const all = rulesOf(board.mode).page?.(board, board.mode, room) ?? welcome(board, room);
  const lines = all.slice(0, room.rows);
  // Fixed for a screen, so that a form does not jump when it gains a row.
  const above = Math.min(room.rows - lines.length, Math.max(0, Math.floor((room.rows - 18) / 3)));
  return (
    <Box width={area.cols} paddingTop={above} justifyContent="center">
      <Lines lines={lines} width={Math.min(room.cols, Math.max(...lines.map(lineWidth)))} />
    </Box>
  );
}

function Body({ board, layout }: { board: Board; layout: Layout }): ReactNode {
  const { body, list, pane, entries, facts, sheet } = layout;
  if (!list && !pane) return <Page board={board} layout={layout} />;
  return (
    <Box width={body.cols} flexDirection={pane?.left ? 'row' : 'column'} justifyContent="space-between">
      {list && <List board={board} entries={entries} area={list} isDivided={Boolean(pane?.left)} />}
      {pane && <Pane item={selectedOf(board)} now={board.now} area={pane} facts={facts} sheet={sheet} />}
    </Box>
  );
}

export function App({ board, layout }: { board: Board; layout: Layout }): ReactNode {
  const { size, palette, mode } = board;
  const width = size.cols - 2 * MARGIN;
  const footer = [...layout.status, helpLine(rulesOf(mode).hints(board, mode), width)];
  return (
    <PaletteContext value={palette}>
      <Box flexDirection="column" width={size.cols}>
        <Box height={layout.body.top} paddingX={MARGIN}>
          <Lines lines={[headerLine(board, width)]} width={width} />
        </Box>
        <Box height={layout.body.rows}>{layout.body.rows > 0 && <Body board={board} layout={layout} />}</Box>
        <Box paddingX={MARGIN}>
          <Lines lines={footer} width={width} />
        </Box>
      </Box>
    </PaletteContext>
  );
}
