/** Every kind of column, by the name that `openColumn` takes. Use `lazy`, so that each is loaded on use. */
import { SquareTerminal } from 'lucide-react';
import { lazy } from 'react';
import type { ColumnKind } from './kind.ts';
import { TerminalTitle } from './terminal/title.tsx';

export const COLUMNS: Record<string, ColumnKind> = {
  terminal: {
    title: 'Terminal',
    icon: SquareTerminal,
    width: 560,
    // Each session has one of its own.
    offered: () => false,
    Body: lazy(() => import('./terminal/column.tsx')),
    Title: TerminalTitle,
  },
};
