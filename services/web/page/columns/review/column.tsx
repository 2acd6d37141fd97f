import { count } from '@muster/face/wording';
import type { Review } from '@muster/protocol/review';
import { revealed } from '@muster/protocol/text';
import { GitCompareArrows, MessageSquare } from 'lucide-react';
import { type ReactNode, useDeferredValue, useEffect, useMemo, useState } from 'react';
import { type Reading, useCall } from '../../client/hooks.ts';
import { useChanges } from '../../state/changes.ts';
import type { Place } from '../../state/roster.ts';
import { Button } from '../../ui/button.tsx';
import { confirm } from '../../ui/dialog.tsx';
import { Pending, SearchField } from '../../ui/lists.tsx';
import { DiffSize, ReviewBadges } from '../../ui/marks.tsx';
import { Badge, Empty } from '../../ui/parts.tsx';
import { SendToAgent } from '../../ui/send.tsx';
import type { ColumnProps } from '../kind.ts';
import { CommentBox } from './comment-box.tsx';
import { type Comment, promptOf } from './comments.ts';
import { Explain, Explanation } from './explanation.tsx';
import { File } from './file.tsx';
import { rowsOf } from './rows.ts';
import { digestOf, dropComments, useProgress } from './store.ts';
import { PullDescription, Story } from './story.tsx';
import '../code/code.css';
import './review.css';

const NONE: Comment[] = [];
/** These are drawn at once, and the others when the page has time. */
const FIRST_FILES = 20;
/** With fewer, all are in sight without a filter. */
const FILTER_FROM = 6;

function Reviewed({
  place,
  workspace,
  review,
}: {
  place: Place;
  workspace: string;
  review: Review;
}): ReactNode {
  const { comments, read, explained } = useProgress(workspace);
  const [filter, setFilter] = useState('');
  const [wanted, setWanted] = useState<{ path: string; line?: number }>();
  const limit = useDeferredValue(Infinity, FIRST_FILES);
  const needle = useDeferredValue(filter.trim().toLowerCase());
  const { base, branch, size, uncommitted } = review;
  const files = [...review.groups.flatMap((group) => group.files), ...review.folded];
  const shown = files.filter(({ path }) => path.toLowerCase().includes(needle));
  const hunksOf = (path: string): string => files.find((file) => file.path === path)?.hunks ?? '';
  const digest = useMemo(() => digestOf(files.map(({ hunks }) => hunks).join()), [review]);
  const root = place.workspace?.path ?? place.cwd;
  const written = comments.filter(({ text }) => text.trim());
  const commentsOn = (path: string): Comment[] =>
    comments.some((each) => each.path === path) ? comments.filter((each) => each.path === path) : NONE;
  const go = (path: string, line?: number): void => {
    setFilter('');
    setWanted({ path, line });
  };
  const discard = async (): Promise<void> => {
    if (await confirm({ title: `Discard ${count(written.length, 'comment')}?`, action: 'Discard' }))
      dropComments(workspace, comments);
  };

  return (
    <>
      {files.length > 0 && (
        <div className="review-head row wrap">
          <strong>{count(size.files, 'file')}</strong>
          <DiffSize diff={size} />
          {base && base !== branch && (
            <span className="muted small clip review-spare">against {revealed(base)}</span>
          )}
          {uncommitted > 0 && <Badge tone="attention">{uncommitted} uncommitted</Badge>}
          <ReviewBadges badges={review.badges} />
          <span className="grow" />
          {files.length >= FILTER_FROM && (
            <SearchField
              label="Filter files"
              value={filter}
              onChange={({ target }) => setFilter(target.value)}
            />
          )}
          <Explain workspace={workspace} path={root} digest={digest} />
        </div>
      )}
      <div className="review-scroll">
        {files.length === 0 && (
          <Empty icon={GitCompareArrows} title="Nothing has changed yet">
            <p>Commits, edits and new files show here as the agent makes them.</p>
          </Empty>
        )}
        {files.length > 0 && (
          <div className="review-story" hidden={needle !== ''}>
            {explained && (
              <Explanation task={explained.task} isStale={explained.digest !== digest} onGo={go} />
            )}
            {place.github?.pull && <PullDescription key={place.github.pull.number} path={root} />}
            <Story review={review} onGo={go} />
          </div>
        )}
        {comments
          .filter(({ path }) => !hunksOf(path))
          .map((comment) => (
            <CommentBox key={comment.id} workspace={workspace} comment={comment} isLoose />
          ))}
        {shown.slice(0, limit).map((file) => (
          <File
            key={file.path}
            {...file}
            workspace={workspace}
            comments={commentsOn(file.path)}
            read={Object.hasOwn(read, file.path) ? read[file.path] : undefined}
            wanted={wanted?.path === file.path ? wanted : undefined}
          />
        ))}
        {files.length > 0 && shown.length === 0 && (
          <p className="review-none muted">No changed file has that in its path.</p>
        )}
      </div>
      {written.length > 0 && (
        <div className="review-foot row wrap">
          <MessageSquare className="muted review-spare" />
          <span className="grow clip">{count(written.length, 'comment')}</span>
          <Button look="quiet" onClick={discard}>
            Discard
          </Button>
          <SendToAgent
            place={place}
            prompt={() => promptOf(written, (path) => rowsOf(hunksOf(path)))}
            onSent={() => dropComments(workspace, comments)}
          />
        </div>
      )}
    </>
  );
}

/** The review as it is now. A change during a reading waits for its end, or a busy agent would let none finish. */
function useReview(place: Place): Reading<Review> {
  const path = place.workspace?.path;
  const reading = useCall('workspaces.review', path ? { path, hunks: true, offline: true } : undefined);
  const { data, error, reload } = reading;
  const [isWanted, setWanted] = useState(false);
  const [replacing, setReplacing] = useState<Review>();
  useChanges(place, () => setWanted(true));
  useEffect(() => {
    if (!isWanted || (data === replacing && !error)) return;
    setWanted(false);
    setReplacing(data);
    reload();
  }, [isWanted, data, error]);
  return reading;
}

export function ReviewColumn({ place }: ColumnProps): ReactNode {
  const { data, error } = useReview(place);
  const { workspace } = place;
  return data && workspace ? (
    <Reviewed place={place} workspace={workspace.id} review={data} />
  ) : (
    <Pending error={error} />
  );
}
