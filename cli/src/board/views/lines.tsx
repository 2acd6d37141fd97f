import { Box, Transform } from 'ink';
import { createContext, type ReactNode, useContext } from 'react';
import { paint, type Palette } from '../palette.ts';
import { cut, type Line } from '../text.ts';

export const PaletteContext = createContext<Palette>({ coloured: false });

interface LinesProps {
  lines: readonly Line[];
  width: number;
  /** Whether a line has the selection's band behind it. */
  banded?(at: number): boolean;
}

/** Lines that are already laid out. They bypass Ink's measuring, which keeps every text it has seen for ever. */
export function Lines({ lines, width, banded }: LinesProps): ReactNode {
  const palette = useContext(PaletteContext);
  if (lines.length === 0 || width < 1) return null;
  const painted = (_: string, at: number): string =>
    paint(cut(lines[at] ?? [], width), palette, banded?.(at));
  return (
    <Box width={width} height={lines.length} flexShrink={0}>
      <Transform transform={painted}>{lines.map(() => '.').join('\n')}</Transform>
    </Box>
  );
}
