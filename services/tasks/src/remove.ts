import { execa } from 'execa';

/** Deletes what a task has written. It may have taken away its own right to, as Go does with its cache. */
export async function removeAll(...folders: string[]): Promise<void> {
  const { failed } = await execa('rm', ['-rf', '--', ...folders], { reject: false });
  if (!failed) return;
  await execa('chmod', ['-R', 'u+rwX', ...folders], { reject: false });
  await execa('rm', ['-rf', '--', ...folders]);
}
