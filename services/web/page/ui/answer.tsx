/** An open dialog, shown whole. The answer goes to that dialog or to none. */
import type { Choice } from '@muster/protocol/driving';
import type { Session } from '@muster/protocol/sessions';
import { revealed } from '@muster/protocol/text';
import { Check, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { bus } from '../client/bus.ts';
import { PATIENT } from '../state/actions.ts';
import { Button } from './button.tsx';
import { attempt } from './toasts.tsx';
import './answer.css';

/** A dialog takes no answer for this long, so that a click meant for the one before cannot approve it. */
const ARMING_MS = 500;

const whole = (text: string): string => text.split('\n').map(revealed).join('\n');

/** `slot` is its place in a list: one that moves is as new as one that has just opened. */
export function Answer({ session, slot }: { session: Session; slot?: number }): ReactNode {
  const { id, state, occupant, detail } = session;
  const { text = '', dialog, tool, command, question, options = [] } = detail ?? {};
  const isPermission = state === 'permission';
  const shown = JSON.stringify([dialog, command, slot]);
  const [armed, setArmed] = useState('');
  const [isSending, setSending] = useState(false);
  const [words, setWords] = useState('');
  useEffect(() => {
    const timer = setTimeout(setArmed, ARMING_MS, shown);
    return () => clearTimeout(timer);
  }, [shown]);

  const disabled = armed !== shown || isSending;
  const give = async (choice: Choice): Promise<void> => {
    setSending(true);
    await bus
      .call('sessions.answer', { session: id, occupant, dialog, choice }, PATIENT)
      .finally(() => setSending(false));
    setWords('');
  };
  const label = isPermission ? 'Deny with a reason' : 'Your own answer';

  return (
    <div className="answer stack">
      <p className="answer-question">{whole(question ?? (command ? (tool ?? 'Command') : text))}</p>
      {command && <pre>{whole(command)}</pre>}
      {command && !detail?.whole && (
        <p className="muted small">This was read from the screen, and may be cut short.</p>
      )}
      {isPermission && (
        <div className="answer-verdicts row">
          <Button look="primary" icon={Check} disabled={disabled} onClick={() => give({ kind: 'allow' })}>
            Allow once
          </Button>
          <Button icon={X} disabled={disabled} onClick={() => give({ kind: 'deny' })}>
            Deny
          </Button>
        </div>
      )}
      <details open={!isPermission}>
        <summary hidden={!isPermission}>Other answers</summary>
        <div className="answer-options">
          {options.map((option, at) => (
            <Button key={at} disabled={disabled} onClick={() => give({ kind: 'option', number: at + 1 })}>
              <span className="muted">{at + 1}</span> {whole(option)}
            </Button>
          ))}
          <form
            className="row"
            onSubmit={(event) => {
              event.preventDefault();
              void attempt(() =>
                give(isPermission ? { kind: 'deny', reason: words } : { kind: 'text', text: words }),
              );
            }}
          >
            <input
              className="grow"
              aria-label={label}
              placeholder={label}
              value={words}
              onChange={({ target }) => setWords(target.value)}
            />
            <Button type="submit" disabled={disabled || !words.trim()}>
              Send
            </Button>
          </form>
        </div>
      </details>
    </div>
  );
}
