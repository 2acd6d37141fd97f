import { Trash2 } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import type { Comment } from './comments.ts';
import { dropComments, putComment } from './store.ts';

/** Kept as it is typed, so there is nothing to save. `isLoose` quotes a line that the diff does not show. */
export function CommentBox({
  workspace,
  comment,
  isLoose,
}: {
  workspace: string;
  comment: Comment;
  isLoose?: boolean;
}): ReactNode {
  const drop = (): void => dropComments(workspace, [comment]);
  const leave = ({ key, currentTarget }: KeyboardEvent<HTMLElement>): void => {
    if (key !== 'Escape') return;
    currentTarget.closest('.comment')?.previousElementSibling?.querySelector('button')?.focus();
    if (!comment.text.trim()) drop();
  };
  return (
    <div className="comment">
      {isLoose && (
        <div className="muted small clip">
          {comment.path}:{comment.line} was <code>{comment.code}</code>
        </div>
      )}
      <div className="row">
        <textarea
          id={`comment-${comment.id}`}
          className="grow growing"
          aria-label={`Your comment on line ${comment.line}`}
          placeholder="What should change here?"
          maxLength={10_000}
          value={comment.text}
          onChange={({ target }) => putComment(workspace, { ...comment, text: target.value })}
          onKeyDown={leave}
        />
        <Button look="quiet" icon={Trash2} label="Delete the comment" onClick={drop} />
      </div>
    </div>
  );
}
