/** The lines of one file's diff. */
import { Fragment, type KeyboardEvent, memo, type ReactNode, useEffect, useMemo, useState } from 'react';
import { flushSync } from 'react-dom';
import { CommentBox } from './comment-box.tsx';
import { anchorOf, type Comment, lineOf } from './comments.ts';
import { piecesOf, type Row, rowsOf, type Token } from './rows.ts';
import { putComment } from './store.ts';

const SIGNS: Partial<Record<Row['kind'], string>> = { added: '+', removed: '−' };
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** A file is one stop for Tab, and the arrows go through its lines. */
function walk(event: KeyboardEvent<HTMLElement>): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('.diff-gutter')];
  const [step, at] = [STEPS[event.key], stops.indexOf(event.target as HTMLElement)];
  if (!step || at < 0) return;
  event.preventDefault();
  stops[at + step]?.focus();
}

function useColours(path: string, rows: Row[]): Map<Row, Token[]> | undefined {
  const [colours, setColours] = useState<Map<Row, Token[]>>();
  useEffect(() => {
    let isWanted = true;
    const colour = async (): Promise<void> => {
      const found = await (await import('../code/colour.ts')).colourRows(path, rows);
      if (isWanted) setColours(found);
    };
    // While the service is away, the diff stays plain.
    void Promise.allSettled([colour()]);
    return () => void (isWanted = false);
  }, [path, rows]);
  return colours;
}

const Line = memo(function Line({
  row,
  index,
  tokens,
}: {
  row: Row;
  index: number;
  tokens: Token[] | undefined;
}): ReactNode {
  const { kind, before, after, text } = row;
  if (kind === 'hunk' || kind === 'note') return <div className="diff-heading clip">{text}</div>;
  return (
    <div className="diff-line" data-kind={kind} data-line={after}>
      <button
        className="diff-gutter"
        value={index}
        tabIndex={index === 1 ? 0 : -1}
        aria-label={`Comment on ${kind === 'same' ? '' : `${kind} `}line ${lineOf(row)}`}
      >
        {[before, after, SIGNS[kind]].map((mark, at) => (
          <span key={at} data-text={mark} />
        ))}
      </button>
      <code>
        {piecesOf(row, tokens).map((piece, at) =>
          piece.classes ? (
            <span key={at} className={piece.classes}>
              {piece.text}
            </span>
          ) : (
            piece.text
          ),
        )}
      </code>
    </div>
  );
});

interface Props {
  workspace: string;
  path: string;
  hunks: string;
  comments: Comment[];
}

export function Diff({ workspace, path, hunks, comments }: Props): ReactNode {
  const rows = useMemo(() => rowsOf(hunks), [hunks]);
  const colours = useColours(path, rows);
  const anchored = comments.map((comment) => ({ comment, row: anchorOf(comment, rows) }));
  const boxesAt = (row?: Row): ReactNode =>
    anchored
      .filter((each) => each.row === row)
      .map(({ comment }) => (
        <CommentBox key={comment.id} workspace={workspace} comment={comment} isLoose={!row} />
      ));

  const comment = (target: EventTarget): void => {
    const row = rows[Number((target as Element).closest<HTMLButtonElement>('.diff-gutter')?.value)];
    if (!row) return;
    const fresh = {
      id: crypto.randomUUID(),
      path,
      removed: row.kind === 'removed',
      line: lineOf(row),
      code: row.text,
      text: '',
    };
    const chosen = anchored.find((each) => each.row === row)?.comment ?? fresh;
    flushSync(() => putComment(workspace, chosen));
    document.getElementById(`comment-${chosen.id}`)?.focus();
  };

  return (
    <div className="diff" onClick={({ target }) => comment(target)} onKeyDown={walk}>
      {boxesAt()}
      {rows.map((row, index) => (
        <Fragment key={index}>
          <Line row={row} index={index} tokens={colours?.get(row)} />
          {boxesAt(row)}
        </Fragment>
      ))}
    </div>
  );
}
