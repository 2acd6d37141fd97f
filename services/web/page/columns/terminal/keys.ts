import type { Terminal } from '@xterm/xterm';
import { IS_APPLE } from '../../palette/keys.ts';

/** The keys that mean more here than in a plain terminal. False keeps one from xterm.js. */
export function handleKey(
  event: KeyboardEvent,
  terminal: Terminal,
  isAgent: boolean,
  find: () => void,
): boolean {
  const { type, ctrlKey, metaKey, shiftKey, altKey } = event;
  const key = event.key.toLowerCase();
  const isCommand = !altKey && (IS_APPLE ? metaKey : ctrlKey);
  const instead = (action: () => void): false => {
    event.preventDefault();
    if (type === 'keydown') action();
    return false;
  };
  // Agents take Alt-Enter for a new line, and xterm.js has no code for Shift-Enter.
  if (key === 'enter' && shiftKey && isAgent) return instead(() => terminal.input('\x1b\r'));
  if (!isCommand) return true;
  if (key === 'f' && (IS_APPLE || shiftKey)) return instead(find);
  if (IS_APPLE) return true;
  if (key === 'c' && terminal.hasSelection())
    return instead(
      () => void navigator.clipboard.writeText(terminal.getSelection()).then(() => terminal.clearSelection()),
    );
  // The browser then pastes. In a shell, plain Ctrl-V stays the program's.
  return !(key === 'v' && (isAgent || shiftKey));
}
