/** Every kind of column, by the name that `openColumn` takes. Use `lazy`, so that each is loaded on use. */
import { AppWindow, FileCode, GitCompareArrows, SquareTerminal, StickyNote } from 'lucide-react';
import type { Place } from '../state/roster.ts';
import { lazy } from '../ui/lazy.ts';
import type { ColumnKind } from './kind.ts';
import { ReviewColumn } from './review/column.tsx';
import { TerminalTitle } from './terminal/title.tsx';

const inWorkspace = ({ workspace }: Place): boolean => workspace !== undefined;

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
  review: {
    title: 'Review',
    icon: GitCompareArrows,
    width: 480,
    key: 'R',
    offered: (place) => inWorkspace(place) && place.workspace?.kind !== 'folder',
    // It is small, and React holds back a part that was loaded late for 300 ms.
    Body: ReviewColumn,
  },
  editor: {
    title: 'Editor',
    icon: FileCode,
    width: 480,
    key: 'E',
    offered: inWorkspace,
    Body: lazy(() => import('./editor/column.tsx')),
  },
  preview: {
    title: 'Preview',
    icon: AppWindow,
    width: 440,
    key: 'P',
    offered: inWorkspace,
    Body: lazy(() => import('./preview/column.tsx')),
  },
  notes: {
    title: 'Notes',
    icon: StickyNote,
    width: 340,
    key: 'O',
    offered: inWorkspace,
    Body: lazy(() => import('./notes/column.tsx')),
  },
};
