/** One file of a review. Its lines are drawn once it comes near the screen, so a review of any size opens at once. */
import { FOLDS } from '@muster/face/review';
import type { ReviewFile } from '@muster/protocol/review';
import { revealed } from '@muster/protocol/text';
import { ChevronRight, SquarePen } from 'lucide-react';
import { memo, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { DiffSize } from '../../ui/marks.tsx';
import { Badge, type Tone } from '../../ui/parts.tsx';
import { openFile } from '../editor/tabs.ts';
import type { Comment } from './comments.ts';
import { Diff } from './diff.tsx';
import { digestOf, markRead } from './store.ts';

/** A longer diff starts closed. */
const MAX_OPEN_LINES = 1500;
const LINE_HEIGHT = 20;

const KINDS: Partial<Record<ReviewFile['kind'], [label: string, tone: Tone]>> = {
  added: ['new', 'good'],
  untracked: ['new', 'good'],
  deleted: ['deleted', 'bad'],
  conflicted: ['conflict', 'attention'],
};

interface Props extends ReviewFile {
  workspace: string;
  comments: Comment[];
  /** The digest of the diff that was marked as read. */
  read: number | undefined;
  /** Set anew each time that the user asks for this file. */
  wanted: { line?: number | undefined } | undefined;
}

export const File = memo(function File({ workspace, comments, read, wanted, ...file }: Props): ReactNode {
  const { path, from, kind, fold, hunks, added, removed } = file;
  const ref = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  const [toggled, setToggled] = useState<boolean>();
  const isRead = useMemo(() => read !== undefined && read === digestOf(hunks ?? ''), [read, hunks]);
  const isLong = added + removed > MAX_OPEN_LINES;
  const isOpen = toggled ?? (comments.length > 0 || !(fold || isLong || isRead));
  const [shown, [label, tone] = []] = [revealed(path), KINDS[kind]];
  const folder = shown.slice(0, shown.lastIndexOf('/') + 1);
  const firstLine = Number(/\+(\d+)/.exec(hunks ?? '')?.[1] ?? 1) || 1;

  useEffect(() => {
    const root = ref.current?.closest('.review-scroll');
    const observer = new IntersectionObserver(
      (seen) => seen.some((each) => each.isIntersecting) && setNear(true),
      { root, rootMargin: '600px 0px' },
    );
    if (ref.current && !isNear) observer.observe(ref.current);
    return () => observer.disconnect();
  }, [isNear]);

  useEffect(() => {
    if (!wanted) return undefined;
    setNear(true);
    setToggled(true);
    const frame = requestAnimationFrame(() => {
      const line = ref.current?.querySelector<HTMLElement>(`[data-line="${wanted.line}"] button`);
      (line ?? ref.current)?.scrollIntoView({ block: line ? 'center' : 'start' });
      (line ?? ref.current?.querySelector('button'))?.focus({ preventScroll: true });
    });
    return () => cancelAnimationFrame(frame);
  }, [wanted]);

  const body = (): ReactNode => {
    if (!hunks)
      return (
        <p className="review-none muted small">
          {hunks === null && added + removed > 0
            ? 'Its lines are past the limit of 8 MB.'
            : 'It has no lines to show.'}
        </p>
      );
    if (!isNear) return <div style={{ height: hunks.split('\n').length * LINE_HEIGHT }} />;
    return <Diff workspace={workspace} path={path} hunks={hunks} comments={comments} />;
  };
  const mark = (checked: boolean): void => {
    markRead(workspace, path, checked ? digestOf(hunks ?? '') : undefined);
    setToggled(undefined);
  };

  return (
    <div ref={ref} className="review-file" role="group" aria-label={shown}>
      <div className="review-file-head row">
        <button
          className="review-toggle row grow"
          aria-expanded={isOpen}
          title={from ? `Was ${revealed(from)}` : shown}
          onClick={() => setToggled(!isOpen)}
        >
          <ChevronRight className="muted" />
          <span className="review-path">
            <span className="muted clip">{folder}</span>
            <span className="clip">{shown.slice(folder.length)}</span>
          </span>
          {label && <Badge tone={tone}>{label}</Badge>}
          {from && <span className="muted small clip">from {revealed(from)}</span>}
          {(fold || isLong) && <Badge>{fold ? FOLDS[fold] : 'long'}</Badge>}
        </button>
        {added + removed > 0 && <DiffSize diff={{ files: 1, added, removed }} />}
        <label className="review-read row muted small">
          <input type="checkbox" checked={isRead} onChange={({ target }) => mark(target.checked)} />
          Read
        </label>
        <Button
          look="quiet"
          icon={SquarePen}
          label="Open in the editor"
          disabled={kind === 'deleted'}
          onClick={() => openFile(workspace, path, { line: firstLine })}
        />
      </div>
      {isOpen && body()}
    </div>
  );
});
