import type { Session } from '@muster/protocol/sessions';
import { printableLines } from '@muster/protocol/text';
import { Eye, Search } from 'lucide-react';
import {
  type ReactNode,
  type SyntheticEvent,
  useEffect,
  useLayoutEffect,
  useReducer,
  useRef,
  useState,
} from 'react';
import { keysOf } from '../../palette/keys.ts';
import { useIsDark, useIsPhone, useIsVisible, usePreferences } from '../../state/preferences.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/parts.tsx';
import { attempt } from '../../ui/toasts.tsx';
import { saveImage } from './clipboard.ts';
import { Emulator, type Status } from './emulator.ts';
import { Find } from './find.tsx';
import { handleKey } from './keys.ts';

/** A running session's terminal. A phone only watches, until the user asks for its size. */
export function LiveTerminal({ session }: { session: Session }): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [emulator, setEmulator] = useState<Emulator>();
  const [status, setStatus] = useState<Status>();
  const [isFinding, setFinding] = useState(false);
  const [isFitted, setFitted] = useState(false);
  const [tries, retry] = useReducer((count: number) => count + 1, 0);
  const [isPhone, isDark, isVisible] = [useIsPhone(), useIsDark(), useIsVisible()];
  const readsTerminals = usePreferences((preferences) => preferences.readsTerminals);
  const role = isPhone ? (isFitted ? 'take' : 'watch') : 'join';
  const isAgent = session.agent !== null;

  useLayoutEffect(() => {
    const made = new Emulator(box.current as HTMLElement);
    setEmulator(made);
    // The column was given the keyboard while this was loading, or had it on a button that is gone.
    const column = box.current?.closest<HTMLElement>('.column[data-active=true]');
    if (column && !isPhone && document.activeElement?.contains(column)) made.terminal.focus();
    return () => made.dispose();
  }, []);
  // A hidden tab is no viewer: it would keep the write token, and mark results as seen.
  useEffect(
    () => (isVisible ? emulator?.attach(session.id, role, setStatus) : setFitted(false)),
    [emulator, role, isVisible, tries],
  );
  useEffect(() => emulator?.recolor(), [isDark]);
  useEffect(() => {
    if (!emulator) return;
    const { terminal } = emulator;
    terminal.options.screenReaderMode = readsTerminals;
    terminal.textarea?.setAttribute('aria-label', `Terminal of ${session.name}. ${keysOf('S')} leaves it`);
    terminal.textarea?.setAttribute('inputmode', isPhone ? 'none' : 'text');
    terminal.textarea?.toggleAttribute('data-focus', true);
    terminal.attachCustomKeyEventHandler((event) =>
      handleKey(event, terminal, isAgent, () => setFinding(true)),
    );
  }, [emulator, readsTerminals, session.name, isAgent, isPhone]);

  const take = (event: SyntheticEvent, data: DataTransfer): void => {
    event.preventDefault();
    event.stopPropagation();
    // An escape in a paste could end it early, and run the rest as keys.
    const text = printableLines(data.getData('text/plain'));
    if (data.files.length === 0) return text ? emulator?.terminal.paste(text) : undefined;
    for (const file of data.files)
      void attempt(async () => emulator?.terminal.paste(`${await saveImage(file)} `));
  };
  const watching = typeof status === 'object' && 'size' in status && !status.writer && status.size;

  return (
    <>
      <div
        ref={box}
        className="terminal-box"
        onPasteCapture={(event) => take(event, event.clipboardData)}
        onDragOver={(event) => event.dataTransfer.types.includes('Files') && event.preventDefault()}
        onDrop={(event) => event.dataTransfer.files.length > 0 && take(event, event.dataTransfer)}
      />
      {emulator && isFinding && <Find emulator={emulator} onClose={() => setFinding(false)} />}
      {!isFinding && !isPhone && (
        <Button
          className="terminal-search"
          icon={Search}
          label="Find in the terminal"
          onClick={() => setFinding(true)}
        />
      )}
      <div className="terminal-status">
        {status === 'lost' && <Notice>Reconnecting…</Notice>}
        {typeof status === 'object' && 'problem' in status && (
          <Notice tone="bad">
            {status.problem} <Button onClick={retry}>Try again</Button>
          </Notice>
        )}
        {watching && (
          <Button icon={Eye} onClick={() => (role === 'watch' ? setFitted(true) : emulator?.takeOver())}>
            <span className="muted">
              Watching at {watching.cols}×{watching.rows}
            </span>{' '}
            {isPhone ? 'Fit to phone' : 'Take over'}
          </Button>
        )}
      </div>
    </>
  );
}
