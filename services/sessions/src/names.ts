import { didYouMean, MusterError } from '@muster/protocol/errors';

export interface Named {
  id: string;
  name: string;
}

/** `claude-1`, `claude-2` and so on: the first that is free. */
export function freeName(label: string, taken: Named[]): string {
  const stem =
    label
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .slice(0, 16)
      .replace(/^-|-$/g, '') || 'session';
  const names = new Set(taken.map(({ name }) => name));
  let number = 1;
  while (names.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

/** A name that the user gave is used as it is, or refused. */
export function assertFree(name: string, taken: Named[]): void {
  if (!taken.some((other) => other.name === name || other.id === name)) return;
  throw new MusterError(
    'refused',
    `The name "${name}" is in use. Choose another, or rename or dismiss that session.`,
  );
}

export function findNamed<T extends Named>(reference: string, all: T[], allowPrefix: boolean): T {
  const exact = all.find(({ id, name }) => id === reference || name === reference);
  if (exact) return exact;

  // Ids are random, so a name that starts this way is what was meant.
  const byName = all.filter(({ name }) => name.startsWith(reference));
  const [first, ...others] = byName.length > 0 ? byName : all.filter(({ id }) => id.startsWith(reference));
  if (first && allowPrefix && others.length === 0) return first;
  if (first && others.length > 0) {
    const some = [first, ...others.slice(0, 4)].map(({ name }) => name).join(', ');
    const more = others.length > 4 ? ' and more' : '';
    throw new MusterError('not-found', `"${reference}" could be ${some}${more}. Give the whole name.`);
  }
  const hint = first
    ? ` Give the whole name, "${first.name}".`
    : didYouMean(
        reference,
        all.map(({ name }) => name),
      );
  throw new MusterError(
    'not-found',
    `There is no session "${reference}".${hint || ' `muster ls` lists them.'}`,
  );
}
