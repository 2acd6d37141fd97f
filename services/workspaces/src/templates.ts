import type { Output } from '@muster/protocol/catalog';
import { didYouMean, MusterError } from '@muster/protocol/errors';
import { readText } from '@muster/store/json';

export type Template = Output<'workspaces.templates'>['templates'][number];

export const BUILT_IN = `Each second-level heading names a template, and the text under it joins the handover.

## Bugfix

Reproduce the fault first, with a test that fails. Find its cause and fix that, with the smallest change that
does. Run the tests, then commit. End by saying what the cause was.

## Feature

Read the code around the change, and follow its habits. Build the feature with its tests and its docs. Run the
checks, read your own diff as a reviewer would, then commit. End by saying what you left out.

## Investigation

Change no file. Answer from the code and from what you can run, and give the file and line behind each claim.
Say what you could not find out.
`;

export function parseTemplates(markdown: string): Template[] {
  const templates: Template[] = [];
  let fenced = false;
  for (const line of markdown.split(/\r\n?|\n/).map((each) => each.trimEnd())) {
    if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
    const name = fenced ? undefined : /^ {0,3}##\s+(\S.*?)( #+)?$/.exec(line)?.[1];
    const current = templates.at(-1);
    if (name) templates.push({ name: name.trim(), text: '' });
    else if (current) current.text += `${line}\n`;
  }
  return templates.map(({ name, text }) => ({ name, text: text.trim() }));
}

export function readTemplates(file: string): Template[] {
  const text = readText(file) ?? BUILT_IN;
  const templates = parseTemplates(text);
  if (templates.length > 0 || !text.trim()) return templates;
  const next = text.includes('\0') ? 'Save it as UTF-8.' : 'Start each with a line such as "## Bugfix".';
  throw new MusterError('failed', `${file} has no templates. ${next}`);
}

export function findTemplate(templates: Template[], wanted: string): Template {
  const found = templates.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (found) return found;
  const hint = didYouMean(
    wanted,
    templates.map(({ name }) => name.toLowerCase()),
  );
  throw new MusterError(
    'not-found',
    `There is no template "${wanted}".${hint || ' `muster project templates` lists them.'}`,
  );
}
