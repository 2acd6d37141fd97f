/** New work: a sentence becomes a branch, a worktree and an agent. */
import { revealedLines } from '@muster/protocol/text';
import type { Project } from '@muster/protocol/workspaces';
import { until } from '@muster/system/until';
import { FolderGit2, FolderPlus, Play } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { bus } from '../client/bus.ts';
import { useCall } from '../client/hooks.ts';
import { placeAt } from '../state/roster.ts';
import { go } from '../state/route.ts';
import { Button } from '../ui/button.tsx';
import { Pending } from '../ui/lists.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Field, shortPath } from '../ui/parts.tsx';
import { attempt, toast } from '../ui/toasts.tsx';
import { addProject } from './add-project.ts';
import { ProjectPicker, useProjects } from './project-picker.tsx';
import './views.css';

/** Making a worktree of a very large repository can take this long. */
const WRITE = { timeoutMs: 20 * 60_000 };
const LISTED_MS = 3000;
const NO_AGENT = '-';

/** What has been typed outlives a look at another view, and a reload. */
const useDescription = create(
  persist(() => ({ description: '' }), {
    name: 'new-work',
    storage: createJSONStorage(() => sessionStorage),
  }),
);

function Form({ project, picker }: { project: Project; picker: ReactNode }): ReactNode {
  const { description } = useDescription();
  const [agent, setAgent] = useState('');
  const [templateName, setTemplate] = useState('');
  const [isStarting, setStarting] = useState(false);
  const { data: known, error } = useCall('workspaces.templates', { project: project.id });
  const script = useCall('workspaces.setup', { project: project.id }).data;
  const agents = useCall('sessions.agents', {}).data?.agents.filter(({ path }) => path) ?? [];
  const template = known?.templates.find(({ name }) => name === templateName);
  const modes = agents.find(({ id }) => id === agent)?.modes ?? [];

  const start = async (form: FormData): Promise<void> => {
    const field = (name: string): string | undefined => String(form.get(name) ?? '').trim() || undefined;
    if (script && field('approve'))
      await bus.call('workspaces.configure', { project: project.id, approve: script.text });
    const choice = agent === NO_AGENT ? null : { agent: agent || undefined, mode: field('mode') };
    const request = {
      project: project.id,
      description,
      template: template?.name,
      branch: field('branch'),
      base: field('base'),
    };
    const { workspace, warnings } = await bus.call('workspaces.create', { ...request, start: choice }, WRITE);
    useDescription.setState({ description: '' });
    for (const warning of warnings) toast(warning, 'bad');
    await until(() => placeAt({ name: 'w', argument: workspace.id }), LISTED_MS);
    go('w', workspace.id);
  };
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    if (isStarting) return;
    setStarting(true);
    const form = new FormData(event.currentTarget);
    void attempt(() => start(form)).finally(() => setStarting(false));
  };

  return (
    <form className="new-work stack" onSubmit={submit}>
      <Field label="What is to be done?">
        <textarea
          autoFocus
          required
          className="growing"
          placeholder="Fix the flaky login test"
          value={description}
          onChange={({ target }) => useDescription.setState({ description: target.value })}
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
            key === 'Enter' && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
          }
        />
      </Field>
      <div className="field" role="group" aria-label="Template">
        <span>Template</span>
        <div className="row wrap">
          {['', ...(known?.templates.map(({ name }) => name) ?? [])].map((name) => (
            <Button
              key={name}
              aria-pressed={name === (template?.name ?? '')}
              onClick={() => setTemplate(name)}
            >
              {name || 'None'}
            </Button>
          ))}
        </div>
        {error ? (
          <Pending error={error} />
        ) : (
          <p className="muted small">
            {template?.text ?? 'A template tells the agent how to go about the work.'}
          </p>
        )}
      </div>
      <div className="fields">
        <Field label="Project" hint={shortPath(project.path)}>
          {picker}
        </Field>
        <Field label="Agent">
          <select value={agent} onChange={({ target }) => setAgent(target.value)}>
            <option value="">The usual one</option>
            {agents.map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
            <option value={NO_AGENT}>None, only the workspace</option>
          </select>
        </Field>
        <Field label="Branch">
          <input name="branch" placeholder="Named after the task" autoComplete="off" spellCheck={false} />
        </Field>
        <Field label="Start from">
          <input
            name="base"
            placeholder={project.base ?? 'The default branch'}
            autoComplete="off"
            spellCheck={false}
          />
        </Field>
        {modes.length > 0 && (
          <Field label="Permissions">
            <select key={agent} name="mode">
              <option value="">The agent's own settings</option>
              {modes.map(({ name, summary }) => (
                <option key={name} value={name}>
                  {name}: {summary}
                </option>
              ))}
            </select>
          </Field>
        )}
      </div>
      {script && !script.approved && (
        <div key={script.text} className="card stack">
          <p>
            <code>{shortPath(script.path)}</code> would run with your rights in each new worktree:
          </p>
          <pre className="well prose" tabIndex={0}>
            {revealedLines(script.text)}
          </pre>
          <label className="row">
            <input type="checkbox" name="approve" />
            Run it, now and until it changes
          </label>
        </div>
      )}
      <div className="actions">
        <Button type="submit" look="primary" icon={Play} aria-disabled={isStarting}>
          {isStarting ? 'Starting…' : 'Start'}
        </Button>
      </div>
    </form>
  );
}

export default function NewWork(): ReactNode {
  const { projects, project, error, reload } = useProjects();
  const add = (look?: 'primary'): ReactNode => (
    <Button look={look} icon={FolderPlus} onClick={() => addProject().then(reload)}>
      Add a project
    </Button>
  );
  return (
    <Page title="New work" actions={project && add()}>
      {!projects && <Pending error={error} />}
      {project && <Form project={project} picker={<ProjectPicker projects={projects} project={project} />} />}
      {projects?.length === 0 && (
        <Empty icon={FolderGit2} title="Start with a project">
          <p>Each piece of work gets its own branch, worktree and agent, beside your checkout.</p>
          {add('primary')}
        </Empty>
      )}
    </Page>
  );
}
