/** One tab's file: its text with the unsaved edits, or its image. */
import { revealed } from '@muster/protocol/text';
import { FileQuestionMark, FileX, MessageSquareQuote, TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useState } from 'react';
import { useIsPhone } from '../../state/preferences.ts';
import type { Place } from '../../state/roster.ts';
import { Button } from '../../ui/button.tsx';
import { confirm } from '../../ui/dialog.tsx';
import { Pending } from '../../ui/lists.tsx';
import { Empty, Notice } from '../../ui/parts.tsx';
import { attempt } from '../../ui/toasts.tsx';
import { AskAbout } from './ask.tsx';
import { CodeView, type Selected } from './code-view.tsx';
import { useDisk } from './disk.ts';
import { draftOf, putDraft, useDraft } from './drafts.ts';
import { decode, encode } from './encoding.ts';
import { useJumps } from './tabs.ts';

interface Props {
  place: Place;
  workspace: string;
  path: string;
  /** Counts the changes to the workspace. Undefined while another tab is in front. */
  round: number | undefined;
}

export async function discard(workspace: string, path: string): Promise<boolean> {
  const question = {
    title: `Discard your edits to ${revealed(path)}?`,
    text: 'They have not been saved.',
    action: 'Discard',
  };
  if (draftOf({ workspace, path }) && !(await confirm(question))) return false;
  putDraft({ workspace, path });
  return true;
}

export function OpenFile({ place, workspace, path, round }: Props): ReactNode {
  const { disk, save } = useDisk(workspace, path, round);
  const draft = useDraft({ workspace, path });
  const jump = useJumps((jumps) => (jumps[workspace]?.path === path ? jumps[workspace] : undefined));
  const isPhone = useIsPhone();
  const [selected, setSelected] = useState<Selected>({ first: 1, last: 1, column: 1, text: '' });
  const [isAsking, setAsking] = useState(false);
  const content = draft?.content ?? disk?.content ?? '';
  const decoded = useMemo(() => decode(content), [content]);
  const isShown = draft !== undefined || disk !== undefined;
  const taken = useMemo(() => jump && { line: jump.line, focus: jump.focus && !isPhone }, [jump]);
  useEffect(() => {
    if (jump && isShown) useJumps.setState({ [workspace]: undefined });
  }, [jump, isShown]);

  if (!draft) {
    if (!disk) return <Pending />;
    if (disk.refusal)
      return (
        <Empty icon={FileQuestionMark} title="This file cannot be shown">
          <p>{disk.refusal}</p>
        </Empty>
      );
    if (disk.version === null)
      return (
        <Empty icon={FileX} title="This file is gone">
          <p>{revealed(path)} was deleted or moved.</p>
        </Empty>
      );
    if (disk.image)
      return (
        <div className="editor-image">
          <img alt={revealed(path)} src={`data:${disk.image};base64,${disk.content}`} />
        </div>
      );
  }

  const isBehind = draft && disk && !disk.refusal && draft.version !== disk.version;
  const edit = (text: string): void => {
    const edited = encode(text, decoded);
    const isAsOnDisk = disk?.version && edited === disk.content;
    const { version = null } = draftOf({ workspace, path }) ?? disk ?? {};
    putDraft({ workspace, path }, isAsOnDisk ? undefined : { content: edited, version });
  };
  const replace = (): Promise<void> => {
    putDraft({ workspace, path }, { content, version: disk?.version ?? null });
    return save();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.key.toLowerCase() !== 's') return;
    event.preventDefault();
    void attempt(save);
  };

  return (
    <div className="editor-text" onKeyDown={onKeyDown}>
      {disk?.refusal && <Notice tone="bad">{disk.refusal}</Notice>}
      {isBehind && (
        <Notice>
          <TriangleAlert />
          <span className="grow">
            {disk.version
              ? 'This file has changed on disk. Red lines are only there, green ones only here.'
              : 'This file was deleted on disk.'}
          </span>
          <Button onClick={() => discard(workspace, path)}>Discard mine</Button>
          <Button onClick={replace}>Save as shown</Button>
        </Notice>
      )}
      <CodeView
        path={path}
        text={decoded.text}
        against={isBehind && disk.version && !disk.image ? decode(disk.content).text : undefined}
        jump={taken}
        onChange={edit}
        onSelect={setSelected}
      />
      <div className="editor-status row muted small">
        <span className="grow clip">{revealed(path)}</span>
        {decoded.dos && <span>CRLF</span>}
        <span>
          Ln {selected.last}, Col {selected.column}
        </span>
        {selected.text.trim() && (
          <Button icon={MessageSquareQuote} onClick={() => setAsking(true)}>
            Ask the agent
          </Button>
        )}
        {draft && !isBehind && (
          <Button look="primary" onClick={save}>
            Save
          </Button>
        )}
      </div>
      {isAsking && (
        <AskAbout
          place={place}
          path={path}
          selected={selected}
          isUnsaved={draft !== undefined}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}
