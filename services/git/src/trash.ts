/** The desktop's trash. The `trash` package cannot be bundled: it loads its parsers by computed names. */
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';

/** Moves a folder to the trash, and says where it now is. `origin` is where "restore" puts it. */
export async function moveToTrash(folder: string, origin: string): Promise<string> {
  const onMac = process.platform === 'darwin';
  const trash = join(process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'Trash');
  const files = onMac ? join(homedir(), '.Trash') : join(trash, 'files');
  await mkdir(files, { recursive: true, mode: 0o700 });
  let target = join(files, basename(origin));
  for (let number = 2; existsSync(target); number++) target = join(files, `${basename(origin)} ${number}`);

  if (!onMac) {
    const info = join(trash, 'info', `${basename(target)}.trashinfo`);
    const path = origin.split('/').map(encodeURIComponent).join('/');
    const localTime = new Date().toLocaleString('sv').replace(' ', 'T');
    await mkdir(dirname(info), { recursive: true, mode: 0o700 });
    await writeFile(info, `[Trash Info]\nPath=${path}\nDeletionDate=${localTime}\n`);
  }
  // Unlike a rename, mv also works from another disk.
  await execa('mv', [folder, target]);
  return target;
}
