/** Every task of the period. The service filters and counts. */
import type { TaskState } from '@muster/protocol/tasks';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { useCall } from '../../client/hooks.ts';
import { href } from '../../state/route.ts';
import { useLast, useSettled } from '../../state/typing.ts';
import { Button } from '../../ui/button.tsx';
import { Pending, SearchField, Section } from '../../ui/lists.tsx';
import { DiffSize } from '../../ui/marks.tsx';
import { Age } from '../../ui/parts.tsx';
import { TaskBadge, titleOf, tokensIn, TONES, Took } from './parts.tsx';

const PAGE = 25;

/** A filter whose first choice is all. */
export function Filter({
  all,
  choices,
  value,
  onChange,
}: {
  all: string;
  choices: string[];
  value: string;
  onChange(value: string): void;
}): ReactNode {
  return (
    <select aria-label={all} value={value} onChange={({ target }) => onChange(target.value)}>
      <option value="">{all}</option>
      {[...new Set([...choices, value])].filter(Boolean).map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}

interface Props {
  since: string;
  project: string;
  agents: string[];
  /** Changes when any task's state does. */
  changes: string;
}

export function Table({ since, project, agents, changes }: Props): ReactNode {
  const [query, setQuery] = useState('');
  const [agent, setAgent] = useState('');
  const [state, setState] = useState('');
  const filter = {
    since,
    text: useSettled(query) || undefined,
    project: project || undefined,
    agent: agent || undefined,
    states: state ? [state as TaskState] : undefined,
  };
  const [page, setPage] = useState({ filter: '', offset: 0 });
  const offset = page.filter === JSON.stringify(filter) ? page.offset : 0;
  const turn = (by: number): void => setPage({ filter: JSON.stringify(filter), offset: offset + by });
  const { data: answer, error, reload } = useCall('tasks.list', { ...filter, offset, limit: PAGE });
  const data = useLast(answer);
  useEffect(reload, [changes]);
  const filters = (
    <>
      <SearchField label="Find a task" value={query} onChange={({ target }) => setQuery(target.value)} />
      <Filter all="Every agent" choices={agents} value={agent} onChange={setAgent} />
      <Filter all="Every outcome" choices={Object.keys(TONES)} value={state} onChange={setState} />
    </>
  );
  return (
    <Section title="All tasks" aside={filters}>
      {(error || !data) && <Pending error={error} />}
      <div className="task-table card">
        <table>
          <thead>
            <tr>
              {['Task', 'Outcome', 'Agent', 'Project', 'Changes', 'Tokens', 'Took', 'Age'].map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {data?.tasks.map((task) => (
              <tr key={task.id}>
                <td className="clip">
                  <a href={href('tasks', task.id)}>{titleOf(task)}</a>
                </td>
                <td>
                  <TaskBadge task={task} />
                </td>
                <td>{task.agent}</td>
                <td>{task.project}</td>
                <td>{task.work && <DiffSize diff={task.work.size} />}</td>
                <td>{tokensIn(task)}</td>
                <td>
                  <Took task={task} />
                </td>
                <td>
                  <Age since={task.created} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        {data?.total === 0 && <p className="item muted">No task fits.</p>}
      </div>
      {data && data.total > PAGE && (
        <div className="actions row muted small">
          {offset + 1} to {offset + data.tasks.length} of {data.total}
          <Button icon={ChevronLeft} label="Newer" disabled={offset === 0} onClick={() => turn(-PAGE)} />
          <Button
            icon={ChevronRight}
            label="Older"
            disabled={offset + PAGE >= data.total}
            onClick={() => turn(PAGE)}
          />
        </div>
      )}
    </Section>
  );
}
