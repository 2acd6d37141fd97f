/** A task's steps, as they come. */
import { messageOf } from '@muster/protocol/errors';
import { isActive } from '@muster/protocol/task-states';
import type { Step } from '@muster/protocol/tasks';
import { revealedLines } from '@muster/protocol/text';
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { bus } from '../../client/bus.ts';
import { Pending } from '../../ui/lists.tsx';

/** Earlier steps leave the page. */
const MAX_STEPS = 1000;
const WAIT_MS = 25_000;
const MARKS: Record<Step['kind'], string> = {
  note: '·',
  say: '›',
  command: '$',
  edit: '±',
  tool: '*',
  error: '!',
};

function useSteps(task: string): { steps: Step[]; skipped: number; error?: string } {
  const [log, setLog] = useState<ReturnType<typeof useSteps>>({ steps: [], skipped: 0 });
  useEffect(() => {
    let [after, steps]: [number, Step[]] = [0, []];
    const follow = async (signal: AbortSignal): Promise<void> => {
      for (let isOver = false; !isOver;) {
        const page = await bus.call(
          'tasks.steps',
          { task, after, waitMs: WAIT_MS },
          { repeatable: true, timeoutMs: 2 * WAIT_MS },
        );
        if (signal.aborted) return;
        after += page.steps.length;
        steps = [...steps, ...page.steps].slice(-MAX_STEPS);
        setLog({ steps, skipped: after - steps.length });
        isOver = !isActive(page.task) && page.steps.length === 0;
      }
    };
    return bus.whileConnected(() => {
      const stop = new AbortController();
      follow(stop.signal).catch(
        (error: unknown) => stop.signal.aborted || setLog((old) => ({ ...old, error: messageOf(error) })),
      );
      return () => stop.abort();
    });
  }, [task]);
  return log;
}

export function Log({ task }: { task: string }): ReactNode {
  const { steps, skipped, error } = useSteps(task);
  const box = useRef<HTMLDivElement>(null);
  /** It keeps to the newest step, unless the user has scrolled up to read. */
  const follows = useRef(true);
  useLayoutEffect(
    () => void (follows.current && box.current?.scrollTo({ top: box.current.scrollHeight })),
    [steps],
  );
  if (error) return <Pending error={error} />;
  return (
    <div
      ref={box}
      className="task-log well"
      role="log"
      aria-label="Steps"
      tabIndex={0}
      onScroll={({ currentTarget: at }) =>
        (follows.current = at.scrollHeight - at.scrollTop - at.clientHeight < 24)
      }
    >
      {skipped > 0 && <div className="muted">{skipped} earlier steps are left out.</div>}
      {steps.length === 0 && <div className="muted">No step yet.</div>}
      {steps.map(({ time, kind, text }, index) => (
        <div key={skipped + index} data-kind={kind}>
          <time className="muted">{new Date(time).toLocaleTimeString([], { hourCycle: 'h23' })}</time>
          <span className="muted" title={kind}>
            {MARKS[kind]}
          </span>
          <span className="prose">{revealedLines(text)}</span>
        </div>
      ))}
    </div>
  );
}
