/** One task: what it was asked, what it did, and its work. */
import { isActive } from '@muster/protocol/task-states';
import type { TaskDetail } from '@muster/protocol/tasks';
import { revealed, revealedLines } from '@muster/protocol/text';
import { GitMerge } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { bus } from '../../client/bus.ts';
import { useCall, useView } from '../../client/hooks.ts';
import { PATIENT } from '../../state/actions.ts';
import { href } from '../../state/route.ts';
import { Button } from '../../ui/button.tsx';
import { confirm } from '../../ui/dialog.tsx';
import { Pending, Section } from '../../ui/lists.tsx';
import { DiffSize } from '../../ui/marks.tsx';
import { Page } from '../../ui/page.tsx';
import { Age, Badge, Notice, shortPath } from '../../ui/parts.tsx';
import { toast } from '../../ui/toasts.tsx';
import { Log } from './log.tsx';
import { cancel, TaskBadge, titleOf, tokensIn, Took } from './parts.tsx';

/** A longer patch is left to `muster task diff`. */
const MAX_PATCH_LINES = 5000;
/** After its `diff` line, a file's header names it twice more. No line of a hunk can start with "index". */
const NAMES_AGAIN = /\nindex .*\n--- .*\n\+\+\+ .*\n/g;
const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed' };

function Patch({ task }: { task: string }): ReactNode {
  const { data, error } = useCall('tasks.diff', { task });
  if (!data) return <Pending error={error} />;
  const lines = data.patch.replace(NAMES_AGAIN, '\n').trimEnd().split(/\r?\n/);
  return (
    <>
      <div className="task-patch card diff">
        {lines.slice(0, MAX_PATCH_LINES).map((line, index) => (
          <div
            key={index}
            className={/^(diff|@@) /.test(line) ? 'diff-heading prose' : 'diff-line'}
            data-kind={LINE_KINDS[line.charAt(0)]}
          >
            <code>{revealed(line) || ' '}</code>
          </div>
        ))}
      </div>
      {(data.truncated || lines.length > MAX_PATCH_LINES) && (
        <Notice>This is only the start. Read the rest with muster task diff {task}.</Notice>
      )}
    </>
  );
}

function Changes({ task, onApplied }: { task: TaskDetail; onApplied(): void }): ReactNode {
  const { id, work, files, sensitiveFiles, root } = task;
  const [showsPatch, setShowsPatch] = useState(false);
  const apply = async (): Promise<void> => {
    const named = sensitiveFiles.map(({ path }) => revealed(path)).join(', ');
    const text = named
      ? `It changes files that configure tools or run code: ${named}.`
      : 'Its changes go into the files there. Nothing is committed.';
    if (!(await confirm({ title: `Apply this to ${shortPath(root)}?`, text, action: 'Apply' }))) return;
    await bus.call('tasks.apply', { task: id, sensitive: named !== '' }, PATIENT);
    toast('The work is applied.');
    onApplied();
  };
  const actions =
    work?.state === 'applied' ? (
      <Badge tone="good">applied</Badge>
    ) : (
      <>
        <Button aria-pressed={showsPatch} onClick={() => setShowsPatch(!showsPatch)}>
          Show the diff
        </Button>
        <Button look="primary" icon={GitMerge} onClick={apply}>
          Apply
        </Button>
      </>
    );
  return (
    <Section title="Changes" aside={actions}>
      <ul className="list card">
        {files.map(({ path, added, removed }) => (
          <li key={path} className="item">
            <span className="grow clip">{revealed(path)}</span>
            {sensitiveFiles
              .filter((each) => each.path === path)
              .map(({ why }) => (
                <Badge key={why} tone="attention">
                  {why}
                </Badge>
              ))}
            <DiffSize diff={{ files: 1, added, removed }} />
          </li>
        ))}
      </ul>
      {showsPatch && work?.state !== 'applied' && <Patch task={id} />}
    </Section>
  );
}

export function Detail({ id }: { id: string }): ReactNode {
  const { data, error, reload } = useCall('tasks.get', { task: id });
  const live = useView('tasks')?.get(id);
  useEffect(reload, [live?.state, live?.work?.state]);
  const task = data && { ...data, ...live };
  const actions = (
    <>
      {task && isActive(task) && (
        <Button look="danger" onClick={() => cancel(task)}>
          Stop
        </Button>
      )}
      <a className="button quiet" href={href('tasks')}>
        All tasks
      </a>
    </>
  );
  return (
    <Page title={task ? titleOf(task) : 'Task'} actions={actions}>
      {!task && <Pending error={error} />}
      {task && (
        <>
          <div className="row wrap muted">
            <TaskBadge task={task} />
            <span>
              {[task.agent, task.model, task.project, tokensIn(task) && `${tokensIn(task)} tokens`]
                .filter(Boolean)
                .join(' · ')}{' '}
              · <Age since={task.created} /> ago
              {task.started && (
                <>
                  {' '}
                  · ran for <Took task={task} />
                </>
              )}
            </span>
          </div>
          {task.error && <Notice tone="bad">{revealed(task.error)}</Notice>}
          {task.blockedHosts.length > 0 && (
            <Notice>The sandbox kept it from {revealed(task.blockedHosts.join(', '))}.</Notice>
          )}
          {task.prompt && (
            <Section title="Prompt">
              <p className="card prose">{revealedLines(task.prompt)}</p>
            </Section>
          )}
          {task.answer && (
            <Section title="Answer">
              <p className="card prose">{revealedLines(task.answer)}</p>
            </Section>
          )}
          {task.work && <Changes task={task} onApplied={reload} />}
          <Section title="Log">
            <Log task={task.id} />
          </Section>
        </>
      )}
    </Page>
  );
}
