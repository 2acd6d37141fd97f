import { isPending } from '@muster/protocol/prompts';
import { SendHorizontal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { bus } from '../client/bus.ts';
import { PATIENT } from '../state/actions.ts';
import type { Place } from '../state/roster.ts';
import { Button } from './button.tsx';
import { toast } from './toasts.tsx';

interface Props {
  place: Place;
  prompt(): string;
  /** Called once the prompt is with the agent, or in its queue. */
  onSent(): void;
}

/** Gives a prompt to the place's agent, or to the one that the user picks of several. */
export function SendToAgent({ place, prompt, onSent }: Props): ReactNode {
  const [picked, pick] = useState<string>();
  const agents = place.sessions
    .filter(({ agent, state }) => agent !== null && state !== 'exited')
    .sort((a, b) => b.created.localeCompare(a.created));
  const target = agents.find(({ id }) => id === picked) ?? agents[0];
  if (!target) return <span className="muted small">Start an agent here to send this.</span>;
  const send = async (): Promise<void> => {
    // With a name, a prompt that is sent again after a lost connection is typed only once.
    const request = { session: target.id, text: prompt(), prompt: crypto.randomUUID() };
    const sent = await bus.call('sessions.send', request, { ...PATIENT, repeatable: true });
    toast(
      isPending(sent)
        ? `Queued for ${sent.name}: ${sent.reason ?? 'it is being typed'}.`
        : `Sent to ${sent.name}.`,
    );
    onSent();
  };
  return (
    <>
      {agents.length > 1 && (
        <select aria-label="Agent" value={target.id} onChange={(event) => pick(event.target.value)}>
          {agents.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
      <Button look="primary" icon={SendHorizontal} onClick={send}>
        Send to the agent
      </Button>
    </>
  );
}
