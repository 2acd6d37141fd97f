import type { Terminal } from '@xterm/xterm';

/** xterm.js 6.0 does not scroll by touch. A drag goes through the history, once the box itself is at its top. */
export function scrollByTouch(terminal: Terminal, box: HTMLElement): void {
  let from = 0;
  const onMove = ({ touches: [touch, second] }: TouchEvent): void => {
    if (!touch || second) return;
    const rowHeight = (terminal.element?.offsetHeight ?? 0) / terminal.rows;
    const rows = Math.trunc((from - touch.clientY) / rowHeight);
    from -= rows * rowHeight;
    if (rows > 0 || box.scrollTop === 0) terminal.scrollLines(rows);
  };
  terminal.element?.addEventListener('touchstart', ({ touches }) => (from = touches[0]?.clientY ?? 0), {
    passive: true,
  });
  terminal.element?.addEventListener('touchmove', onMove, { passive: true });
}
