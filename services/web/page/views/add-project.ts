import { bus } from '../client/bus.ts';
import { useConnection } from '../client/stores.ts';
import { PATIENT } from '../state/actions.ts';
import { ask } from '../ui/dialog.tsx';
import { toast } from '../ui/toasts.tsx';
import { chooseProject } from './project-picker.tsx';

export async function addProject(): Promise<void> {
  const text = 'The folder of a git repository on the machine that Muster runs on.';
  const typed = await ask({ title: 'Add a project', text, action: 'Add', value: '~/' });
  if (!typed) return;
  const home = useConnection.getState().welcome?.home ?? '';
  const folder = typed.trim().replace(/^~(?=\/|$)/, () => home);
  if (!folder.startsWith('/')) return toast('Give the whole path, from / or from ~.', 'bad');
  chooseProject((await bus.call('workspaces.configure', { project: folder }, PATIENT)).id);
}
