/** Delegated tasks: their limits, what runs, what it has cost, and what waits for review. */
import { age, count } from '@muster/face/wording';
import { isActive } from '@muster/protocol/task-states';
import type { Task } from '@muster/protocol/tasks';
import { revealed } from '@muster/protocol/text';
import { GitBranch, ListChecks } from 'lucide-react';
import { type ReactNode, Suspense, useEffect, useMemo, useState } from 'react';
import { useCall, useView } from '../../client/hooks.ts';
import { href } from '../../state/route.ts';
import { useLast } from '../../state/typing.ts';
import { Button } from '../../ui/button.tsx';
import { lazy } from '../../ui/lazy.ts';
import { Pending, Section } from '../../ui/lists.tsx';
import { DiffSize } from '../../ui/marks.tsx';
import { Page } from '../../ui/page.tsx';
import { Age, Badge, Empty } from '../../ui/parts.tsx';
import { Detail } from './detail.tsx';
import { Meters } from './meters.tsx';
import { cancel, TaskBadge, titleOf, Took } from './parts.tsx';
import { Filter, Table } from './table.tsx';
import './tasks.css';

const Charts = lazy(() => import('./charts.tsx'));

const PERIODS = [7, 30, 90];

function Active({ task }: { task: Task }): ReactNode {
  const { id, agent, project, started, timeoutMs, progress } = task;
  return (
    <li className="item">
      <div className="grow">
        <div className="row">
          <TaskBadge task={task} />
          <a className="clip" href={href('tasks', id)}>
            {titleOf(task)}
          </a>
        </div>
        <div className="muted small clip">
          {agent} · {project}
          {started && (
            <>
              {' '}
              · <Took task={task} /> of {age(started, Date.parse(started) + timeoutMs)}
            </>
          )}
          {progress.last && (
            <>
              {' '}
              · <code>{revealed(progress.last.text.split('\n')[0] ?? '')}</code>
            </>
          )}
        </div>
      </div>
      <Button onClick={() => cancel(task)}>Stop</Button>
    </li>
  );
}

function Open({ task }: { task: Task }): ReactNode {
  const { id, agent, work, created } = task;
  return (
    <li>
      <a className="item" href={href('tasks', id)}>
        <GitBranch className="muted" />
        <span className="grow clip">{titleOf(task)}</span>
        {task.state !== 'done' && <TaskBadge task={task} />}
        {work?.sensitive ? <Badge tone="attention">{count(work.sensitive, 'sensitive file')}</Badge> : null}
        <span className="muted small">{agent}</span>
        {work && <DiffSize diff={work.size} />}
        <Age since={created} />
      </a>
    </li>
  );
}

function Dashboard(): ReactNode {
  const [days, setDays] = useState(7);
  const [project, setProject] = useState('');
  const all = [...(useView('tasks')?.values() ?? [])].sort((a, b) => a.created.localeCompare(b.created));
  const changes = all.map(({ id, state, work }) => id + state + work?.state).join();
  const { data, error, reload } = useCall('tasks.usage', { days });
  const usage = useLast(data);
  useEffect(reload, [changes]);
  const since = useMemo(() => new Date(new Date().setHours(24 * (1 - days), 0, 0, 0)).toISOString(), [days]);
  const isChosen = (each: { project: string | null }): boolean => !project || each.project === project;
  const rows = usage?.rows.filter(isChosen) ?? [];
  const active = all.filter(isChosen).filter(isActive);
  const open = all.filter(isChosen).filter(({ work }) => work?.state === 'open');
  const everything = [...(usage?.rows ?? []), ...all];
  const actions = (
    <>
      <Filter
        all="Every project"
        choices={everything.map((each) => each.project).sort()}
        value={project}
        onChange={setProject}
      />
      <select aria-label="Period" value={days} onChange={({ target }) => setDays(Number(target.value))}>
        {PERIODS.map((period) => (
          <option key={period} value={period}>
            {period} days
          </option>
        ))}
      </select>
    </>
  );
  return (
    <Page title="Tasks" wide actions={actions}>
      {(error || !usage) && <Pending error={error} />}
      {usage && usage.meters.length > 0 && (
        <Section title="Limits">
          <Meters meters={usage.meters.filter((meter) => !meter.project || isChosen(meter))} />
        </Section>
      )}
      {usage && everything.length === 0 && (
        <Empty icon={ListChecks} title="No task in this period">
          <p>
            Hand a job to an agent in a sandbox with <code>muster delegate</code>, or let one agent hand it to
            another.
          </p>
        </Empty>
      )}
      {usage && active.length > 0 && (
        <Section
          title="Now"
          aside={
            <span className="muted small">
              {usage.queue.running} of {usage.queue.parallel} running, {usage.queue.queued} queued
            </span>
          }
        >
          <ul className="list card">
            {active.map((task) => (
              <Active key={task.id} task={task} />
            ))}
          </ul>
        </Section>
      )}
      {open.length > 0 && (
        <Section title="Open worktrees">
          <ul className="list card">
            {open.reverse().map((task) => (
              <Open key={task.id} task={task} />
            ))}
          </ul>
        </Section>
      )}
      {rows.length > 0 && (
        <Section
          title="Tokens"
          aside={<span className="muted small">Of tasks and sessions, less reads from the cache</span>}
        >
          <Suspense fallback={<Pending />}>
            <Charts rows={rows} days={days} />
          </Suspense>
        </Section>
      )}
      {everything.length > 0 && (
        <Table
          since={since}
          project={project}
          agents={everything.map(({ agent }) => agent).sort()}
          changes={changes}
        />
      )}
    </Page>
  );
}

export default function Tasks({ argument }: { argument: string }): ReactNode {
  return argument ? <Detail key={argument} id={argument} /> : <Dashboard />;
}
