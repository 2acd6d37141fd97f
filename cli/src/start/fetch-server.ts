/** Gets nats-server without root, on the first run of a machine that has none. */
import { hash } from 'node:crypto';
import { chmod, copyFile, mkdir, mkdtemp, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fetchedServer } from '@muster/bus/server-binary';
import type { Home } from '@muster/config/home';
import { messageOf, MusterError } from '@muster/protocol/errors';
import { which } from '@muster/system/files';
import { note } from '../output/print.ts';
import { runProgram } from '../run-program.ts';

export const RELEASE = 'v2.14.5';
const RELEASES = 'https://github.com/nats-io/nats-server/releases/download';

/** Works in an empty folder, and gives the path of the program that it got. */
type Fetch = (folder: string) => Promise<string>;

const run = (folder: string, ...command: string[]): Promise<string> => runProgram(command, folder);

const fromHomebrew: Fetch = async (folder) => {
  await run(folder, 'brew', 'install', 'nats-server');
  return join(await run(folder, 'brew', '--prefix', 'nats-server'), 'bin', 'nats-server');
};

/** apt needs no root once its lists and cache are in folders of our own. It checks the signatures. */
const fromApt: Fetch = async (folder) => {
  await mkdir(join(folder, 'lists', 'partial'), { recursive: true });
  const own = ['-o', `Dir::State::Lists=${folder}/lists`, '-o', `Dir::Cache=${folder}`];
  // One broken source fails the update, while the download may still work.
  await Promise.allSettled([run(folder, 'apt-get', ...own, 'update')]);
  await run(folder, 'apt-get', ...own, 'download', 'nats-server');
  const [archive = ''] = (await readdir(folder)).filter((name) => name.endsWith('.deb'));
  await run(folder, 'dpkg-deb', '--extract', archive, 'unpacked');
  return join(folder, 'unpacked', 'usr', 'sbin', 'nats-server');
};

export async function fromRelease(folder: string, releases = RELEASES): Promise<string> {
  const name = `nats-server-${RELEASE}-${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`;
  const archive = `${name}.tar.gz`;
  const download = (file: string): Promise<string> =>
    run(
      folder,
      'curl',
      '--fail',
      '--silent',
      '--show-error',
      '--location',
      '-O',
      `${releases}/${RELEASE}/${file}`,
    );
  await Promise.all([download(archive), download('SHA256SUMS')]);

  const digest = hash('sha256', await readFile(join(folder, archive)));
  const sums = (await readFile(join(folder, 'SHA256SUMS'), 'utf8')).split('\n');
  if (!sums.some((line) => line.startsWith(digest) && line.trimEnd().endsWith(archive))) {
    throw new Error(`${archive} does not match its checksum`);
  }
  await run(folder, 'tar', '-xzf', archive);
  return join(folder, name, 'nats-server');
}

const SOURCES: { name: string; needs: string; fetch: Fetch }[] = [
  { name: 'Homebrew', needs: 'brew', fetch: fromHomebrew },
  { name: "your system's packages", needs: 'apt-get', fetch: fromApt },
  { name: 'its official release', needs: 'curl', fetch: fromRelease },
];

export async function fetchServer(home: Home): Promise<void> {
  const target = fetchedServer(home);
  const failures: string[] = [];
  await mkdir(dirname(target), { recursive: true });
  for (const { name, fetch } of SOURCES.filter(({ needs }) => which(needs, process.env.PATH))) {
    note(`Getting nats-server, Muster's message bus, from ${name}. This happens once.`);
    const folder = await mkdtemp(`${target}-`);
    try {
      const draft = join(folder, 'checked');
      await copyFile(await fetch(folder), draft);
      await chmod(draft, 0o755);
      await run(folder, draft, '--version');
      return await rename(draft, target);
    } catch (error) {
      failures.push(`${name}: ${messageOf(error)}`);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
  const cause = failures.join('; ') || 'no brew, apt-get or curl';
  throw new MusterError(
    'failed',
    `Could not get nats-server (${cause}). Install it on PATH, or run \`muster config set bus.server PATH\`.`,
  );
}
