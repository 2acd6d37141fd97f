/** Which worktrees can go. With a workspace in the address, only that one, which then need not be merged. */
import { cleaningNotes } from '@muster/face/review';
import { count } from '@muster/face/wording';
import { revealed } from '@muster/protocol/text';
import type { CleanPlan } from '@muster/protocol/workspaces';
import { BrushCleaning, CircleCheck, CircleDashed, CircleX, RotateCw, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { bus } from '../client/bus.ts';
import { useCall } from '../client/hooks.ts';
import { go, href } from '../state/route.ts';
import { Button } from '../ui/button.tsx';
import { confirm } from '../ui/dialog.tsx';
import { Pending, Section } from '../ui/lists.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, shortPath } from '../ui/parts.tsx';
import { attempt, toast } from '../ui/toasts.tsx';
import './views.css';

const WRITE = { timeoutMs: 20 * 60_000 };

const GROUPS = [
  { verdict: 'ready', title: 'Can go', icon: CircleCheck, tone: 'good' },
  { verdict: 'blocked', title: 'Finished, but something is in the way', icon: CircleX, tone: 'bad' },
  { verdict: 'unfinished', title: 'Stays', icon: CircleDashed, tone: 'muted' },
] as const;

export default function CleanUp({ argument }: { argument: string }): ReactNode {
  const named = argument !== '';
  const { data: plans, error, reload } = useCall('workspaces.survey', { workspace: argument || undefined });

  const remove = async (chosen: CleanPlan[]): Promise<void> => {
    const title = `Remove ${chosen.length === 1 ? chosen[0]?.name : count(chosen.length, 'worktree')}?`;
    if (
      !(await confirm({
        title,
        text: 'The folder and the local branch go. The remote is not touched.',
        action: 'Remove',
      }))
    )
      return;
    for (const { name, path, seal } of chosen)
      await attempt(async () => {
        const { warnings } = await bus.call('workspaces.clean', { path, seal, named }, WRITE);
        toast([`Removed ${name}.`, ...warnings].join(' '));
        if (named) go('clean');
      });
    reload();
  };

  return (
    <Page
      title="Clean up"
      actions={
        <Button icon={RotateCw} onClick={reload}>
          Check again
        </Button>
      }
    >
      {!plans && <Pending error={error} />}
      {plans?.length === 0 && (
        <Empty icon={BrushCleaning} title="There is nothing to clean">
          <p>Worktrees whose work is merged can be removed here, and never any work with them.</p>
        </Empty>
      )}
      {GROUPS.map(({ verdict, title, icon: Icon, tone }) => {
        const own = plans?.filter((plan) => plan.verdict === verdict) ?? [];
        const all = verdict === 'ready' && own.length > 1 && (
          <Button look="danger" onClick={() => remove(own)}>
            Remove all {own.length}
          </Button>
        );
        return (
          own.length > 0 && (
            <Section key={verdict} title={title} aside={all}>
              <ul className="list card">
                {own.map((plan) => (
                  <li key={plan.path} className="item alert">
                    <Icon className="toned" data-tone={tone} />
                    <div className="grow">
                      <div className="row">
                        <strong className="clip">{revealed(plan.name)}</strong>
                        <span className="muted small grow clip">{revealed(shortPath(plan.path))}</span>
                      </div>
                      {cleaningNotes(plan).map((line) => (
                        <p key={line} className="muted prose">
                          {revealed(line)}
                        </p>
                      ))}
                    </div>
                    {verdict === 'unfinished' && !named && (
                      <a className="button quiet" href={href('clean', plan.path)}>
                        Check it alone
                      </a>
                    )}
                    {verdict === 'ready' && (
                      <Button look="danger" icon={Trash2} onClick={() => remove([plan])}>
                        Remove
                      </Button>
                    )}
                  </li>
                ))}
              </ul>
            </Section>
          )
        );
      })}
    </Page>
  );
}
