/** An agent's account of the branch, written by a read-only task. */
import { explainNotice } from '@muster/face/review';
import { isActive } from '@muster/protocol/task-states';
import { revealed, revealedLines } from '@muster/protocol/text';
import { Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { bus } from '../../client/bus.ts';
import { useCall, useView } from '../../client/hooks.ts';
import { PATIENT } from '../../state/actions.ts';
import { href } from '../../state/route.ts';
import { Button } from '../../ui/button.tsx';
import { confirm } from '../../ui/dialog.tsx';
import { Badge, Notice } from '../../ui/parts.tsx';
import { noteExplained } from './store.ts';
import { Fold } from './story.tsx';

/** `digest` stands for the diff as it is now. */
export function Explain({
  workspace,
  path,
  digest,
}: {
  workspace: string;
  path: string;
  digest: number;
}): ReactNode {
  const explain = async (): Promise<void> => {
    let asked = await bus.call('workspaces.explain', { path }, PATIENT);
    if (
      !asked.task &&
      (await confirm({
        title: `Have ${asked.label} explain the branch?`,
        text: explainNotice(asked).join(' '),
        action: 'Send it',
      }))
    )
      asked = await bus.call('workspaces.explain', { path, agreed: true }, PATIENT);
    if (asked.task) noteExplained(workspace, { task: asked.task, digest });
  };
  return (
    <Button icon={Sparkles} onClick={explain}>
      Explain
    </Button>
  );
}

export function Explanation({
  task: id,
  isStale,
  onGo,
}: {
  task: string;
  isStale: boolean;
  onGo(path: string): void;
}): ReactNode {
  const task = useView('tasks')?.get(id);
  const { data, error } = useCall(
    'workspaces.explanation',
    task?.state === 'done' ? { task: id } : undefined,
  );
  // Its answer has aged out.
  if (!task) return null;
  if (isActive(task))
    return (
      <Notice tone="working">
        <Sparkles />
        <a href={href('tasks', id)}>{task.agent} is reading the branch…</a>
      </Notice>
    );
  if (task.state !== 'done' || error)
    return <Notice tone="bad">There is no explanation: {error ?? task.error ?? task.state}</Notice>;
  return (
    data && (
      <Fold title={`In the words of ${task.agent}`} isOpen>
        {isStale && (
          <p>
            <Badge tone="attention">the branch has changed since</Badge>
          </p>
        )}
        <p className="prose">{revealedLines(data.overview.trim())}</p>
        <ul className="review-said">
          {data.claims.map(({ claim, problem }, index) => (
            <li key={index}>
              <Badge tone="attention">doubted</Badge> “{revealed(claim)}”{' '}
              <span className="muted">{revealed(problem)}</span>
            </li>
          ))}
          {data.files.map(({ path, summary }, index) => (
            <li key={`file ${index}`}>
              <button className="review-link" onClick={() => onGo(path)}>
                {revealed(path)}
              </button>{' '}
              <span className="muted">{revealed(summary)}</span>
            </li>
          ))}
        </ul>
      </Fold>
    )
  );
}
