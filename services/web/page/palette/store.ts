import { create } from 'zustand';

/** `query` is what it opens with, and is undefined while it is closed. */
export const usePalette = create<{ query?: string | undefined }>(() => ({}));

/** With `>` it lists only commands. */
export const openPalette = (query = ''): void => usePalette.setState({ query });
export const closePalette = (): void => usePalette.setState({ query: undefined });
