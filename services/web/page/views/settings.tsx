/** The settings of `muster config`. The service says what is valid. */
import { messageOf } from '@muster/protocol/errors';
import type { ListedSetting } from '@muster/protocol/settings';
import { Plus, SearchX, Undo2 } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { bus } from '../client/bus.ts';
import { useCall } from '../client/hooks.ts';
import { Button } from '../ui/button.tsx';
import { ask } from '../ui/dialog.tsx';
import { Pending, SearchField, Section } from '../ui/lists.tsx';
import { Page } from '../ui/page.tsx';
import { Empty } from '../ui/parts.tsx';
import './views.css';

/** Help marks commands with backticks. */
const withCode = (help: string): ReactNode =>
  help.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));

function Row({
  setting: { name, value, default: initial, type, help },
  onChanged,
}: {
  setting: ListedSetting;
  onChanged(): void;
}): ReactNode {
  const id = useId();
  const [problem, setProblem] = useState<string>();
  const change = (text: string | null, which = name): Promise<void> =>
    bus.call('web.set', { name: which, text }, { repeatable: true }).then(
      () => {
        setProblem(undefined);
        onChanged();
      },
      (error: unknown) => setProblem(messageOf(error)),
    );
  const add = async (): Promise<void> => {
    const which = await ask({
      title: 'Name the setting',
      text: 'Replace each word in capitals.',
      action: 'Next',
      value: name,
    });
    if (which && /\b(AGENT|PROJECT|NAME)\b/.test(which))
      return setProblem('Replace each word in capitals with a name.');
    const text =
      which &&
      (await ask({ title: which, text: `It must be ${type}.`, action: 'Set', value: String(initial) }));
    if (which && text) await change(text, which.trim());
  };

  const control = (): ReactNode => {
    const choices = /^one of (.*)/.exec(type)?.[1]?.split(', ');
    if (/[A-Z]/.test(name))
      return (
        <Button icon={Plus} id={id} onClick={add}>
          Add
        </Button>
      );
    if (typeof value === 'boolean')
      return (
        <input
          id={id}
          type="checkbox"
          role="switch"
          checked={value}
          onChange={() => void change(String(!value))}
        />
      );
    if (choices)
      return (
        <select id={id} value={value} onChange={({ target }) => void change(target.value)}>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      );
    const commit = (text: string): void =>
      text === String(value) ? setProblem(undefined) : void change(text);
    return (
      <input
        key={value}
        id={id}
        title={type}
        placeholder="Empty"
        spellCheck={false}
        autoComplete="off"
        aria-invalid={problem !== undefined}
        defaultValue={value}
        onBlur={({ target }) => commit(target.value)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && commit(currentTarget.value)}
      />
    );
  };

  return (
    <li className="item setting">
      <div className="grow">
        <label htmlFor={id}>
          <strong>{name}</strong>
        </label>
        <p className="muted small">{withCode(help)}</p>
        {problem && (
          <p className="toned small" data-tone="bad" role="alert">
            {problem}
          </p>
        )}
      </div>
      {value !== initial && (
        <Button
          look="quiet"
          icon={Undo2}
          label={`Back to ${initial === '' ? 'empty' : initial}`}
          onClick={() => change(null)}
        />
      )}
      {control()}
    </li>
  );
}

const TITLES: Record<string, string> = {
  github: 'GitHub',
  mcp: 'MCP',
  notify: 'Notifications',
  awake: 'Keep awake',
  send: 'Prompts',
  web: 'Browser viewer',
};

export default function Settings({ argument }: { argument: string }): ReactNode {
  const { data, error, reload } = useCall('web.settings', {});
  const [query, setQuery] = useState(argument);
  const shown = data?.filter(({ name, help }) =>
    `${name} ${help}`.toLowerCase().includes(query.trim().toLowerCase()),
  );
  const groupOf = ({ name }: ListedSetting): string => name.slice(0, name.indexOf('.'));
  return (
    <Page
      title="Settings"
      actions={
        <SearchField label="Find a setting" value={query} onChange={({ target }) => setQuery(target.value)} />
      }
    >
      {!data && <Pending error={error} />}
      {shown?.length === 0 && <Empty icon={SearchX} title="No setting fits" />}
      {[...new Set(shown?.map(groupOf))].map((group) => (
        <Section key={group} title={TITLES[group] ?? group.charAt(0).toUpperCase() + group.slice(1)}>
          <ul className="list card">
            {shown
              ?.filter((each) => groupOf(each) === group)
              .map((setting) => (
                <Row key={setting.name} setting={setting} onChanged={reload} />
              ))}
          </ul>
        </Section>
      ))}
    </Page>
  );
}
