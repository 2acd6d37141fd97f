/** The palette's ways into the views, for what is typed or shown. */
import { Archive, BrushCleaning, TextSearch } from 'lucide-react';
import { bus } from '../client/bus.ts';
import type { Commands } from '../palette/command.ts';
import { go } from '../state/route.ts';
import { confirm } from '../ui/dialog.tsx';

async function archive(workspace: string, name: string): Promise<void> {
  const text = `It leaves the list. Its folder and its notes stay, and \`muster workspace reopen\` brings it back.`;
  if (!(await confirm({ title: `Archive ${name}?`, text, action: 'Archive' }))) return;
  await bus.call('workspaces.archive', { workspace, archived: true });
  go('');
}

export const viewCommands: Commands = ({ place, query }) => {
  const { workspace } = place ?? {};
  return [
    workspace?.kind === 'worktree' && {
      title: `Clean up ${workspace.name}`,
      icon: BrushCleaning,
      run: () => go('clean', workspace.id),
    },
    workspace && {
      title: `Archive ${workspace.name}`,
      icon: Archive,
      run: () => archive(workspace.id, workspace.name),
    },
    query.trim() !== '' && {
      title: `Search everywhere for “${query.trim()}”`,
      icon: TextSearch,
      run: () => go('search', query.trim()),
    },
  ];
};
