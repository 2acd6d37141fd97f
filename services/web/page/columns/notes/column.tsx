/** What is said of a workspace: its purpose, where it stands, and its notes. */
import type { Request } from '@muster/protocol/catalog';
import { PHASES } from '@muster/protocol/phases';
import type { Note, WorkspaceDetail } from '@muster/protocol/workspaces';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { bus } from '../../client/bus.ts';
import { useCall } from '../../client/hooks.ts';
import { useChanges } from '../../state/changes.ts';
import { Button } from '../../ui/button.tsx';
import { confirm } from '../../ui/dialog.tsx';
import { Pending, Section } from '../../ui/lists.tsx';
import { Age, Badge, Field } from '../../ui/parts.tsx';
import { attempt } from '../../ui/toasts.tsx';
import type { ColumnProps } from '../kind.ts';
import './notes.css';

type Change = Omit<Request<'workspaces.update'>, 'workspace'>;

const FIELDS = [
  ['purpose', 'Purpose', 'What this work is for'],
  ['summary', 'So far', 'What has been done'],
  ['next', 'Next', 'The next step'],
  ['blocker', 'Blocked by', 'Nothing'],
] as const;

/** Tags are the `#words` at the end of a note. */
function withTags(typed: string): { text: string; tags: string[] } {
  const words = typed.trim().split(/(?=\s#)/);
  const last = words.findLastIndex((word) => !/^\s#\p{L}[\p{L}\p{N}_-]*$/u.test(word));
  return {
    text: words.slice(0, last + 1).join(''),
    tags: words.slice(last + 1).map((word) => word.slice(2)),
  };
}

/** Shows the saved text until the user types, and saves when they leave it. */
function Text({
  saved,
  placeholder,
  onSave,
}: {
  saved: string;
  placeholder: string;
  onSave(text: string): Promise<void>;
}): ReactNode {
  const [typed, setTyped] = useState<string>();
  useEffect(() => setTyped((text) => (text?.trim() === saved ? undefined : text)), [saved]);
  return (
    <textarea
      className="growing"
      rows={1}
      placeholder={placeholder}
      value={typed ?? saved}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={() =>
        typed === undefined || typed.trim() === saved
          ? setTyped(undefined)
          : void attempt(() => onSave(typed))
      }
    />
  );
}

function Notes({ detail, reload }: { detail: WorkspaceDetail; reload(): void }): ReactNode {
  const { id: workspace, notes, phase, phaseSet } = detail;
  const [typed, setTyped] = useState('');
  const update = (change: Change): Promise<void> =>
    bus.call('workspaces.update', { workspace, ...change }).then(reload);
  const add = async (): Promise<void> => {
    await bus.call('workspaces.note', { workspace, ...withTags(typed) });
    setTyped('');
    reload();
  };
  const remove = async ({ number, text }: Note): Promise<void> => {
    if (await confirm({ title: 'Delete this note?', text: text.slice(0, 200), action: 'Delete' }))
      await bus.call('workspaces.unnote', { workspace, number }).then(reload);
  };
  return (
    <div className="notes stack">
      {FIELDS.map(([name, label, placeholder]) => (
        <Field key={name} label={label}>
          <Text
            saved={detail[name] ?? ''}
            placeholder={placeholder}
            onSave={(text) => update({ [name]: text })}
          />
        </Field>
      ))}
      <Field label="Phase">
        <select
          value={phaseSet ? phase : 'auto'}
          onChange={({ target }) => void attempt(() => update({ phase: target.value as Change['phase'] }))}
        >
          <option value="auto">{phaseSet ? 'Automatic' : `Automatic (${phase})`}</option>
          {PHASES.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
      </Field>
      <Section title="Notes">
        <div className="notes-new row">
          <textarea
            className="grow growing"
            rows={1}
            data-focus
            aria-label="New note"
            placeholder="A decision or a finding, with #tags at its end"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
          <Button disabled={!typed.trim()} onClick={add}>
            Add
          </Button>
        </div>
        <ul className="stack">
          {notes.toReversed().map((note) => (
            <li key={note.number} className="note card">
              <p className="prose">{note.text}</p>
              <div className="row wrap muted small">
                <span>
                  <Age since={note.time} /> ago
                </span>
                {note.tags.map((tag) => (
                  <Badge key={tag} tone="accent">
                    #{tag}
                  </Badge>
                ))}
                <span className="grow" />
                <Button look="quiet" icon={Trash2} label="Delete the note" onClick={() => remove(note)} />
              </div>
            </li>
          ))}
        </ul>
      </Section>
    </div>
  );
}

export default function NotesColumn({ place }: ColumnProps): ReactNode {
  const { workspace } = place;
  const { data, error, reload } = useCall('workspaces.find', workspace && { workspace: workspace.id });
  useChanges(place, reload);
  useEffect(reload, [
    workspace?.title,
    workspace?.summary,
    workspace?.next,
    workspace?.blocker,
    workspace?.phase,
  ]);
  return data ? <Notes detail={data} reload={reload} /> : <Pending error={error} />;
}
