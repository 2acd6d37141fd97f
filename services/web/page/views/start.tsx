/** The first steps. Each is ticked by what is so, and not by hand. */
import { Circle, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCall, useView } from '../client/hooks.ts';
import { setNotifies } from '../shell/notifications.ts';
import { usePreferences } from '../state/preferences.ts';
import { href } from '../state/route.ts';
import { Button } from '../ui/button.tsx';
import { Pending } from '../ui/lists.tsx';
import { Page } from '../ui/page.tsx';
import { addProject } from './add-project.ts';
import { useProjects } from './project-picker.tsx';
import './views.css';

interface Step {
  title: string;
  isDone: boolean;
  text: ReactNode;
  action: ReactNode;
}

export default function GettingStarted(): ReactNode {
  const known = useCall('sessions.agents', {});
  const { projects, error, reload } = useProjects();
  const devices = useCall('web.devices', {}).data ?? [];
  const channels = useCall('notify.channels', {}).data ?? [];
  const workspaces = useView('workspaces');
  const notifies = usePreferences((preferences) => preferences.notifies);
  const installed = known.data?.agents.filter(({ path }) => path) ?? [];
  const installs = known.data?.agents.filter(({ verified, install }) => verified && install) ?? [];

  const steps: Step[] = [
    {
      title: 'Install a coding agent',
      isDone: installed.length > 0,
      text:
        installed.length > 0
          ? `Found ${installed.map(({ label }) => label).join(', ')}.`
          : installs.map(({ id, install }) => (
              <code key={id} className="line">
                {install}
              </code>
            )),
      action: <Button onClick={known.reload}>Look again</Button>,
    },
    {
      title: 'Add a project',
      isDone: Boolean(projects?.length),
      text: 'Any git repository on this machine.',
      action: <Button onClick={() => addProject().then(reload)}>Add one</Button>,
    },
    {
      title: 'Start a piece of work',
      isDone: [...(workspaces?.values() ?? [])].some(({ kind }) => kind === 'worktree'),
      text: 'Say what is to be done. It gets its own branch, worktree and agent.',
      action: (
        <a className="button" href={href('new')}>
          New work
        </a>
      ),
    },
    {
      title: 'Hear when an agent needs you',
      isDone: notifies || channels.some(({ name, on, problem }) => on && !problem && name !== 'terminal'),
      text: 'From this browser, the desktop, a webhook or Telegram.',
      action: <Button onClick={() => setNotifies(true)}>Notify me here</Button>,
    },
    {
      title: 'Answer from your phone',
      isDone:
        devices.some(({ name }) => /iPhone|iPad|Android/.test(name)) ||
        channels.some(({ name, on }) => on && name === 'telegram'),
      text: (
        <>
          Pair it with a QR code, or run <code>muster telegram setup</code>.
        </>
      ),
      action: (
        <a className="button" href={href('devices')}>
          Devices
        </a>
      ),
    },
  ];
  const done = steps.filter(({ isDone }) => isDone).length;

  return (
    <Page title="Getting started">
      {known.data && projects ? (
        <>
          <div className="welcome">
            <h2>Run many agents, and see which one needs you</h2>
            <div className="row muted">
              <progress
                className="meter grow"
                data-tone="accent"
                aria-label="Steps done"
                max={steps.length}
                value={done}
              />
              {done} of {steps.length} done
            </div>
          </div>
          <ol className="list card">
            {steps.map(({ title, isDone, text, action }) => (
              <li key={title} className="item alert step">
                {isDone ? (
                  <CircleCheck className="toned" data-tone="good" role="img" aria-label="Done" />
                ) : (
                  <Circle className="muted" />
                )}
                <div className="grow">
                  <strong>{title}</strong>
                  <p className="muted">{text}</p>
                </div>
                {!isDone && action}
              </li>
            ))}
          </ol>
        </>
      ) : (
        <Pending error={known.error ?? error} />
      )}
    </Page>
  );
}
