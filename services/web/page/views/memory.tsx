/** What agents know about a project, whichever file holds it. */
import type { Memory, Project } from '@muster/protocol/workspaces';
import { Brain, FileText } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { bus } from '../client/bus.ts';
import { useCall } from '../client/hooks.ts';
import { href } from '../state/route.ts';
import { useLast, useSettled } from '../state/typing.ts';
import { Button } from '../ui/button.tsx';
import { Marked, Pending, SearchField, Section } from '../ui/lists.tsx';
import { Page } from '../ui/page.tsx';
import { Badge, Empty, shortPath } from '../ui/parts.tsx';
import { toast } from '../ui/toasts.tsx';
import { ProjectPicker, useProjects } from './project-picker.tsx';
import './views.css';

const SOURCES: Record<Memory['source'], string> = {
  brief: 'Muster',
  instructions: 'in the repository',
  memory: "Claude Code's memory",
};

function Brief({ project, onSaved }: { project: Project; onSaved(): void }): ReactNode {
  const { data, error, reload } = useCall('workspaces.brief', { project: project.id });
  const [typed, setTyped] = useState<string>();
  const save = async (): Promise<void> => {
    await bus.call('workspaces.configure', { project: project.id, brief: typed });
    toast('The brief is saved.');
    reload();
    onSaved();
  };
  if (!data) return <Pending error={error} />;
  return (
    <Section
      title="Brief"
      aside={
        <Button look="primary" disabled={(typed ?? data.text).trim() === data.text.trim()} onClick={save}>
          Save
        </Button>
      }
    >
      <textarea
        className="brief growing"
        aria-label="Brief"
        placeholder="How to run the tests, what not to touch, whom it is for"
        value={typed ?? data.text}
        onChange={({ target }) => setTyped(target.value)}
      />
      <p className="muted small">
        Each agent that starts in {project.name} is told this. It is kept outside the repository.
      </p>
    </Section>
  );
}

function Known({ project }: { project: Project }): ReactNode {
  const [typed, setTyped] = useState('');
  const query = useSettled(typed);
  const { data, error, reload } = useCall('workspaces.memory', {
    project: project.id,
    query: query || undefined,
  });
  const files = useLast(data);
  const nameOf = ({ source, path }: Memory): string => {
    if (source === 'brief') return 'The brief';
    return path.slice(source === 'memory' ? path.lastIndexOf('/') + 1 : project.path.length + 1);
  };
  return (
    <>
      <Brief project={project} onSaved={reload} />
      <Section
        title="What agents read"
        aside={
          <SearchField
            label="Search these files"
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
          />
        }
      >
        {(error || !files) && <Pending error={error} />}
        <ul className="list card">
          {files?.map((file) => (
            <li key={file.path} className="item alert" title={shortPath(file.path)}>
              <FileText className="muted" />
              <div className="grow">
                <div className="row">
                  <strong className="clip">{nameOf(file)}</strong>
                  <Badge>{SOURCES[file.source]}</Badge>
                </div>
                {file.lines.map(({ number, text }) => (
                  <div key={number} className="muted clip">
                    {query && `${number}: `}
                    <Marked line={text} text={query.split(' ')[0] ?? ''} />
                  </div>
                ))}
              </div>
            </li>
          ))}
          {files?.length === 0 && (
            <li className="item muted">
              {query
                ? 'No line has all those words.'
                : 'There is no brief, AGENTS.md, CLAUDE.md or saved memory yet.'}
            </li>
          )}
        </ul>
      </Section>
    </>
  );
}

export default function ProjectMemory(): ReactNode {
  const { projects, project, error } = useProjects();
  return (
    <Page title="Project memory" actions={project && <ProjectPicker projects={projects} project={project} />}>
      {!projects && <Pending error={error} />}
      {project && <Known key={project.id} project={project} />}
      {projects?.length === 0 && (
        <Empty icon={Brain} title="There is no project yet">
          <p>A project's brief, instructions and saved memories are shown here.</p>
          <a className="button" href={href('new')}>
            Start new work
          </a>
        </Empty>
      )}
    </Page>
  );
}
