import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import type { Emulator } from './emulator.ts';

export function Find({ emulator, onClose }: { emulator: Emulator; onClose(): void }): ReactNode {
  const [text, setText] = useState('');
  const [isFound, setFound] = useState(true);
  const close = (): void => {
    emulator.find('', 'up');
    emulator.terminal.focus();
    onClose();
  };
  return (
    <div
      className="terminal-find card row"
      role="search"
      onKeyDown={({ key }) => key === 'Escape' && close()}
    >
      <input
        autoFocus
        aria-label="Find in the terminal"
        placeholder="Find"
        value={text}
        onChange={({ target: { value } }) => {
          setText(value);
          setFound(emulator.find(value, 'up', true) || !value);
        }}
        onKeyDown={({ key, shiftKey }) => key === 'Enter' && emulator.find(text, shiftKey ? 'down' : 'up')}
      />
      <span className="muted small" role="status">
        {!isFound && 'No match'}
      </span>
      <Button look="quiet" icon={ChevronUp} label="Earlier match" onClick={() => emulator.find(text, 'up')} />
      <Button
        look="quiet"
        icon={ChevronDown}
        label="Later match"
        onClick={() => emulator.find(text, 'down')}
      />
      <Button look="quiet" icon={X} label="Close the search" onClick={close} />
    </div>
  );
}
