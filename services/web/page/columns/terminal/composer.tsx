/** A phone's way to type. It goes through the sessions service, so it takes no token and resizes nothing. */
import { isPending } from '@muster/protocol/prompts';
import type { Session } from '@muster/protocol/sessions';
import { ArrowUp, ImagePlus, X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { bus } from '../../client/bus.ts';
import { useView } from '../../client/hooks.ts';
import { PATIENT } from '../../state/actions.ts';
import { Button } from '../../ui/button.tsx';
import { attempt } from '../../ui/toasts.tsx';
import { saveImage } from './clipboard.ts';

const KEYS = {
  esc: 'esc',
  tab: 'tab',
  'ctrl-c': '^C',
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
  enter: '↵',
  'shift-tab': '⇧tab',
  backspace: '⌫',
  'ctrl-d': '^D',
};

/** What is typed and not yet sent, by session. It outlasts a reload. */
const useDrafts = create(
  persist((): Record<string, string | undefined> => ({}), {
    name: 'drafts',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

export function Composer({ session: { id, agent, occupant } }: { session: Session }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const text = useDrafts((drafts) => drafts[id]) ?? '';
  const queued = [...(useView('prompts')?.values() ?? [])].filter(
    (each) => each.session === id && isPending(each) && each.reason,
  );
  const edit = (change: (draft: string) => string): void =>
    void useDrafts.setState((drafts) => ({ [id]: change(drafts[id] ?? '') || undefined }));
  const target = { session: id, occupant };

  const send = async (): Promise<void> => {
    await bus.call('sessions.send', { ...target, text, toShell: agent === null }, PATIENT);
    edit((draft) => (draft.startsWith(text) ? draft.slice(text.length) : draft));
  };
  const attach = async (file: File): Promise<void> => {
    const path = await saveImage(file);
    edit((draft) => `${draft} ${path} `.trimStart());
  };

  return (
    <div className="composer">
      {queued.map((prompt) => (
        <div key={prompt.id} className="row muted small">
          <span className="grow clip">
            Queued, as {prompt.reason}: {prompt.preview}
          </span>
          <Button
            look="quiet"
            icon={X}
            label="Cancel this prompt"
            onClick={() => bus.call('sessions.cancel', { prompt: prompt.id })}
          />
        </div>
      ))}
      {/* A press leaves the focus in the box, so that the keyboard stays up. */}
      <div
        className="composer-keys"
        role="group"
        aria-label="Keys"
        onMouseDown={(event) => event.preventDefault()}
      >
        {Object.entries(KEYS).map(([key, sign]) => (
          <Button
            key={key}
            title={key}
            onClick={() => void attempt(() => bus.call('sessions.keys', { ...target, keys: [key] }))}
          >
            <span aria-hidden>{sign}</span>
            <span className="unseen">{key}</span>
          </Button>
        ))}
      </div>
      <div className="composer-box row">
        {agent && (
          <Button
            look="quiet"
            icon={ImagePlus}
            label="Add an image"
            onClick={() => picker.current?.click()}
          />
        )}
        <input
          ref={picker}
          type="file"
          accept="image/*"
          hidden
          onChange={({ target: { files } }) => void attempt(() => files?.[0] && attach(files[0]))}
        />
        <textarea
          className="grow"
          rows={1}
          aria-label={agent ? 'Prompt' : 'Command'}
          placeholder={agent ? `Tell ${agent} what to do` : 'Type a command'}
          autoCapitalize={agent ? 'sentences' : 'off'}
          spellCheck={agent !== null}
          value={text}
          onChange={(event) => edit(() => event.target.value)}
        />
        <Button look="primary" icon={ArrowUp} label="Send" disabled={!text.trim()} onClick={send} />
      </div>
    </div>
  );
}
