/** The bot's token: in the system's keyring where one answers, else in a private file. */
import { join } from 'node:path';
import { MusterError } from '@muster/protocol/errors';
import { writeAtomic } from '@muster/store/atomic';
import { readText } from '@muster/store/json';
import { execa } from 'execa';

export type TokenPlace = 'keyring' | 'file';

const SERVICE = 'muster-telegram';
/** Long enough to unlock a keyring that asks. */
const KEYRING_MS = 30_000;

const run = execa({ timeout: KEYRING_MS, reject: false });

/** The token goes by standard input, since anyone can read a command line. */
const keyring =
  process.platform === 'darwin'
    ? {
        put: (account: string, token: string) =>
          run('security', ['-i'], {
            input: `add-generic-password -U -s ${SERVICE} -a ${account} -w ${token}\n`,
          }),
        get: (account: string) =>
          run('security', ['find-generic-password', '-s', SERVICE, '-a', account, '-w']),
        drop: (account: string) => run('security', ['delete-generic-password', '-s', SERVICE, '-a', account]),
      }
    : {
        put: (account: string, token: string) =>
          run('secret-tool', ['store', "--label=Muster's Telegram bot", SERVICE, account], { input: token }),
        get: (account: string) => run('secret-tool', ['lookup', SERVICE, account]),
        drop: (account: string) => run('secret-tool', ['clear', SERVICE, account]),
      };

export class TokenStore {
  readonly #file: string;

  /** Each home has its own `account`. */
  constructor(
    folder: string,
    private readonly account: string,
  ) {
    this.#file = join(folder, 'token');
  }

  async keep(token: string): Promise<TokenPlace> {
    await keyring.put(this.account, token);
    if ((await keyring.get(this.account)).stdout === token) return 'keyring';
    await writeAtomic(this.#file, token);
    return 'file';
  }

  async read(place: TokenPlace): Promise<string> {
    const token = place === 'file' ? readText(this.#file) : (await keyring.get(this.account)).stdout;
    if (token) return token.trim();
    const cause =
      place === 'file' ? `${this.#file} is missing` : 'The keyring is locked, or has lost the token';
    throw new MusterError(
      'failed',
      `${cause}. To start afresh, run \`muster telegram unpair\` and \`setup\`.`,
    );
  }

  /** The file goes with its folder. Says whether the keyring is clear. */
  async forget(place: TokenPlace): Promise<boolean> {
    return place === 'file' || !(await keyring.drop(this.account)).failed;
  }
}
