/** What comes before the files: what the branch is for, its commits, and where to look first. */
import { testNotes } from '@muster/face/review';
import { count } from '@muster/face/wording';
import type { Review } from '@muster/protocol/review';
import { revealed, revealedLines } from '@muster/protocol/text';
import { ChevronRight, FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCall } from '../../client/hooks.ts';
import { Age, Badge, Notice } from '../../ui/parts.tsx';

/** A sweeping change has them by the hundred. */
const MAX_RISKS = 30;

export function Fold({
  title,
  isOpen,
  children,
}: {
  title: string;
  isOpen?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <details className="review-fold" open={isOpen}>
      <summary className="row">
        <ChevronRight className="muted" />
        {title}
      </summary>
      {children}
    </details>
  );
}

/** Read once, and not with each change to the worktree, which would use up GitHub's rate limit. */
export function PullDescription({ path }: { path: string }): ReactNode {
  const { pull, body = '' } = useCall('github.pull', { path }).data ?? {};
  return (
    pull && (
      <Fold title={`#${pull.number} ${revealed(pull.title)}`} isOpen>
        <p className="prose">{revealedLines(body.trim())}</p>
      </Fold>
    )
  );
}

export function Story({
  review,
  onGo,
}: {
  review: Review;
  onGo(path: string, line?: number): void;
}): ReactNode {
  const { descriptions, commits, commitCount, risks, tests, truncated } = review;
  return (
    <>
      {descriptions.map(({ source, text }) => (
        <Fold key={source} title={`From the ${source}`} isOpen>
          <p className="prose">{revealedLines(text)}</p>
        </Fold>
      ))}
      {commitCount > 0 && (
        <Fold title={count(commitCount, 'commit')} isOpen={commitCount <= 3}>
          <ul>
            {commits.map(({ oid, subject, body, time }) => (
              <li key={oid} className="row" title={revealedLines(body)}>
                <code className="muted">{oid.slice(0, 7)}</code>
                <span className="grow clip">{revealed(subject)}</span>
                <span className="muted small">
                  <Age since={time} />
                </span>
              </li>
            ))}
            {commitCount > commits.length && (
              <li className="muted">and {commitCount - commits.length} more</li>
            )}
          </ul>
        </Fold>
      )}
      {risks.length > 0 && (
        <Fold title="Look first" isOpen>
          <ul>
            {risks.slice(0, MAX_RISKS).map(({ kind, what, path, line }, index) => (
              <li key={index}>
                <button className="review-risk row" onClick={() => onGo(path, line?.number)}>
                  <Badge tone="attention">{kind}</Badge>
                  <span className="grow clip">{what}</span>
                  <span className="muted small clip">
                    {revealed(path)}
                    {line && `:${line.number}`}
                  </span>
                </button>
              </li>
            ))}
            {risks.length > MAX_RISKS && <li className="muted">and {risks.length - MAX_RISKS} more</li>}
          </ul>
        </Fold>
      )}
      {tests.codeLines + tests.testLines > 0 && (
        <p className="review-tests row muted small">
          <FlaskConical />
          <span>{testNotes(tests).join('. ')}.</span>
        </p>
      )}
      {truncated && (
        <Notice>The diff passed 8 MB, so the later files were judged by their paths alone.</Notice>
      )}
    </>
  );
}
