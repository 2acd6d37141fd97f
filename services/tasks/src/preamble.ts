interface Situation {
  readOnly: boolean;
  promptOnly: boolean;
  /** The registries that it may reach. */
  registries: string[];
  timeoutMs: number;
  /** The folder of the checkout that the caller was in, or empty for its top. */
  folder: string;
}

/** What each task is told before its prompt. */
export function preamble({ readOnly, promptOnly, registries, timeoutMs, folder }: Situation): string {
  const place = promptOnly
    ? ['Your folder is empty. All that you need is below.']
    : [
        'Your folder is a separate git worktree of the project, without its ignored files, such as dependencies.',
        folder && `The request comes from its subfolder ${folder}.`,
        readOnly
          ? 'You can read it, and not change it.'
          : 'Change its files as you need. Do not commit or push: your changes are collected when you end.',
        'End with a short summary of what you did and what is left.',
      ];
  return [
    'You are doing a delegated task, alone, in a sandbox. Nobody can answer a question.',
    ...place,
    registries.length > 0
      ? `Of the network, you can reach only ${registries.join(', ')}.`
      : 'You have no network.',
    `You have ${Math.ceil(timeoutMs / 60_000)} min.`,
  ]
    .filter(Boolean)
    .join(' ');
}
