import { remarkOn, withoutAttachments } from '@muster/protocol/quoting';
import { revealed, revealedLines } from '@muster/protocol/text';
import { type ReactNode, useState } from 'react';
import type { Place } from '../../state/roster.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { SendToAgent } from '../../ui/send.tsx';
import type { Selected } from './code-view.tsx';

interface Props {
  place: Place;
  path: string;
  selected: Selected;
  isUnsaved: boolean;
  onClose(): void;
}

/** Sends a selection to the agent, with what the user has to say of it. */
export function AskAbout({
  place,
  path,
  selected: { first, last, text },
  isUnsaved,
  onClose,
}: Props): ReactNode {
  const [question, setQuestion] = useState('');
  const where = `${revealed(path)}:${first}${last > first ? `-${last}` : ''}`;
  const code = revealedLines(text.trimEnd());
  const prompt = (): string => {
    let fence = '```';
    while (code.includes(fence)) fence += '`';
    const lead = `About ${where}${isUnsaved ? ', with edits that I have not saved' : ''}:`;
    const quote = `${lead}\n\n${fence}\n${code}\n${fence}`;
    return [withoutAttachments(quote), ...remarkOn(quote), question].join('\n\n').trim();
  };
  return (
    <Dialog label="Send the selection" onClose={onClose}>
      <div className="dialog-body stack">
        <h2>{where}</h2>
        <textarea
          aria-label="Your question or request"
          placeholder="What should the agent do with this?"
          rows={3}
          value={question}
          onChange={({ target }) => setQuestion(target.value)}
        />
        <pre className="well" tabIndex={0}>
          {code}
        </pre>
        <div className="actions row">
          <Button onClick={onClose}>Cancel</Button>
          <SendToAgent place={place} prompt={prompt} onSent={onClose} />
        </div>
      </div>
    </Dialog>
  );
}
