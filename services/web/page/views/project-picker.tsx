import type { Project } from '@muster/protocol/workspaces';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { useCall } from '../client/hooks.ts';

const useChosen = create(persist((): { id?: string } => ({}), { name: 'project', version: 1 }));

export const chooseProject = (id: string): void => void useChosen.setState({ id });

interface Projects {
  projects: Project[] | undefined;
  /** The one that was chosen last, in any view. */
  project: Project | undefined;
  error: string | undefined;
  reload(): void;
}

export function useProjects(): Projects {
  const { data: projects, error, reload } = useCall('workspaces.projects', {});
  const { id } = useChosen();
  return { projects, project: projects?.find((each) => each.id === id) ?? projects?.[0], error, reload };
}

export function ProjectPicker({ projects, project }: Pick<Projects, 'projects' | 'project'>): ReactNode {
  return (
    <select aria-label="Project" value={project?.id} onChange={({ target }) => chooseProject(target.value)}>
      {projects?.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </select>
  );
}
