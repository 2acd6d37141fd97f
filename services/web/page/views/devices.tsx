/** This browser's own preferences, and the others that have been let in. */
import type { Output } from '@muster/protocol/catalog';
import type { Device } from '@muster/protocol/web';
import { Monitor, QrCode, Smartphone } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { renderSVG } from 'uqr';
import { bus } from '../client/bus.ts';
import { useCall } from '../client/hooks.ts';
import { useConnection } from '../client/stores.ts';
import { setNotifies } from '../shell/notifications.ts';
import { type Preferences, usePreferences } from '../state/preferences.ts';
import { Button } from '../ui/button.tsx';
import { confirm, Dialog } from '../ui/dialog.tsx';
import { Page } from '../ui/page.tsx';
import { Age, Badge, Notice } from '../ui/parts.tsx';
import { attempt } from '../ui/toasts.tsx';

function Option({ label, hint, children }: { label: string; hint: string; children: ReactNode }): ReactNode {
  return (
    <label className="row">
      <span className="grow">
        {label}
        <br />
        <span className="muted small">{hint}</span>
      </span>
      {children}
    </label>
  );
}

function ThisBrowser(): ReactNode {
  const { theme, notifies, readsTerminals } = usePreferences();
  return (
    <div className="card stack">
      <Option label="Theme" hint="Terminals follow it too">
        <select
          value={theme}
          onChange={({ target }) => usePreferences.setState({ theme: target.value as Preferences['theme'] })}
        >
          <option value="system">System</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </select>
      </Option>
      <Option label="Notifications" hint="While Muster is open in the background">
        <input
          type="checkbox"
          checked={notifies}
          onChange={({ target }) => void attempt(() => setNotifies(target.checked))}
        />
      </Option>
      <Option label="Screen reader mode" hint="Lets a screen reader follow what terminals print">
        <input
          type="checkbox"
          checked={readsTerminals}
          onChange={({ target }) => usePreferences.setState({ readsTerminals: target.checked })}
        />
      </Option>
    </div>
  );
}

function DeviceRow({ device, revoked }: { device: Device; revoked(): void }): ReactNode {
  const { id, name, origin, connected, lastSeen } = device;
  const isThis = useConnection(({ welcome }) => welcome?.device === id);
  const revoke = async (): Promise<void> => {
    const text = 'It is shut out at once, and needs a new link to come back.';
    if (!(await confirm({ title: `Revoke ${isThis ? 'this browser' : name}?`, text, action: 'Revoke' })))
      return;
    await bus.call('web.revoke', { device: id });
    revoked();
  };
  return (
    <li className="row">
      {/iPhone|Android/.test(name) ? <Smartphone className="muted" /> : <Monitor className="muted" />}
      <div className="grow">
        <div className="row">
          <span className="clip">{name}</span>
          {connected && (
            <Badge tone={isThis ? 'accent' : 'good'}>{isThis ? 'this browser' : 'connected'}</Badge>
          )}
        </div>
        <div className="muted small clip">
          {origin} · came in <Age since={lastSeen} /> ago
        </div>
      </div>
      <Button look="danger" onClick={revoke}>
        Revoke
      </Button>
    </li>
  );
}

export default function Devices(): ReactNode {
  const { data: devices, error, reload } = useCall('web.devices', {});
  const [link, setLink] = useState<Output<'web.link'>>();
  const close = (): void => {
    setLink(undefined);
    reload();
  };
  const pair = async (): Promise<void> => setLink(await bus.call('web.link', { remote: true }));
  return (
    <Page
      title="Devices"
      actions={
        <Button icon={QrCode} onClick={pair}>
          Pair a phone
        </Button>
      }
    >
      <h2>This browser</h2>
      <ThisBrowser />
      <h2>Paired</h2>
      {error && <Notice tone="bad">{error}</Notice>}
      {devices && (
        <ul className="card stack">
          {devices.map((device) => (
            <DeviceRow key={device.id} device={device} revoked={reload} />
          ))}
        </ul>
      )}
      {link && (
        <Dialog label="Pair a phone" onClose={close}>
          <div className="dialog-body stack">
            <h2>Scan this with the phone</h2>
            <img
              height={240}
              alt="The link as a QR code"
              src={`data:image/svg+xml,${encodeURIComponent(renderSVG(link.url, { border: 3 }))}`}
            />
            <input readOnly aria-label="Link" value={link.url} />
            <p className="muted">It works once, for ten minutes. Whoever uses it can run commands as you.</p>
            <div className="actions">
              <Button onClick={close}>Done</Button>
            </div>
          </div>
        </Dialog>
      )}
    </Page>
  );
}
