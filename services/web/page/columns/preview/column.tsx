import { AppWindow, ExternalLink, RotateCw, Smartphone, SquareTerminal } from 'lucide-react';
import { type ReactNode, useReducer } from 'react';
import { useCall } from '../../client/hooks.ts';
import { openShell } from '../../state/actions.ts';
import { useChanges } from '../../state/changes.ts';
import { useIsPhone } from '../../state/preferences.ts';
import { useLast } from '../../state/typing.ts';
import { Button } from '../../ui/button.tsx';
import { Pending } from '../../ui/lists.tsx';
import { Empty } from '../../ui/parts.tsx';
import { toast } from '../../ui/toasts.tsx';
import type { ColumnProps } from '../kind.ts';
import { previewAddress } from './address.ts';
import './preview.css';

/** It keeps its own origin, which is never the page's. It can neither open windows nor lead the page away. */
const SANDBOX = 'allow-scripts allow-same-origin allow-forms';

export default function Preview({ place, params, setParams }: ColumnProps): ReactNode {
  const { workspace } = place;
  const { data, error, reload } = useCall('workspaces.servers', workspace && { workspace: workspace.id });
  const ports = useLast(data);
  const [loads, load] = useReducer((count: number) => count + 1, 0);
  const isPhone = useIsPhone();
  useChanges(place, reload);
  const addressOf = (typed: unknown, from?: string): string | undefined =>
    previewAddress(String(typed ?? ''), from, location.port);
  const url = addressOf(params.url) ?? addressOf(ports?.[0]);
  const isNarrow = params.size === 'phone' && !isPhone;
  const range = workspace?.ports;

  const refresh = (): void => {
    reload();
    load();
  };
  const visit = (typed: string): void => {
    const next = addressOf(typed, url);
    if (!next && typed.trim())
      return toast("Give a port, or an http address on localhost other than Muster's own.", 'bad');
    setParams({ ...params, url: next });
    refresh();
  };

  const body = (): ReactNode => {
    if (!['localhost', '127.0.0.1'].includes(location.hostname))
      return (
        <Empty icon={AppWindow} title="Dev servers are out of reach from here">
          <p>
            They listen on the machine that Muster runs on. Open the viewer there, or forward their ports over
            SSH.
          </p>
        </Empty>
      );
    if (url)
      return (
        <div className="preview-stage" data-narrow={isNarrow}>
          <iframe
            key={`${loads} ${url}`}
            title={`Preview of ${place.name}`}
            src={url}
            sandbox={SANDBOX}
            referrerPolicy="no-referrer"
          />
        </div>
      );
    if (!ports) return <Pending error={error} />;
    return (
      <Empty icon={AppWindow} title="No dev server is running">
        <p>
          {range && (
            <>
              This workspace has ports {range.first} to {range.last}. Start one on <code>$MUSTER_PORT</code>
              .{' '}
            </>
          )}
          For a server on another port, type that above.
        </p>
        <div className="row">
          <Button icon={SquareTerminal} onClick={() => openShell(place.cwd)}>
            Open a shell
          </Button>
          <Button onClick={reload}>Look again</Button>
        </div>
      </Empty>
    );
  };

  return (
    <>
      <form className="preview-bar row" action={(form) => visit(String(form.get('address')))}>
        <Button look="quiet" icon={RotateCw} label="Reload the preview" onClick={refresh} />
        <input
          key={url}
          className="grow"
          name="address"
          aria-label="Address"
          placeholder="A port, or an address on localhost"
          defaultValue={url}
          autoComplete="off"
          spellCheck={false}
        />
        {ports &&
          ports.length > 1 &&
          ports.map((port) => (
            <Button
              key={port}
              look="quiet"
              aria-pressed={url?.includes(`:${port}/`)}
              onClick={() => visit(String(port))}
            >
              {port}
            </Button>
          ))}
        {url && !isPhone && (
          <Button
            look="quiet"
            icon={Smartphone}
            label="A phone's width"
            aria-pressed={isNarrow}
            onClick={() => setParams({ ...params, size: isNarrow ? undefined : 'phone' })}
          />
        )}
        {url && (
          <a
            className="button quiet icon"
            href={url}
            target="_blank"
            rel="noreferrer"
            aria-label="Open in a new tab"
            title="Open in a new tab"
          >
            <ExternalLink />
          </a>
        )}
      </form>
      {body()}
    </>
  );
}
