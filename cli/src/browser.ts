import { spawn } from 'node:child_process';
import { which } from '@muster/system/files';

/** Shows a web page in the user's browser, and says whether there was a way to. */
export function openInBrowser(url: string): boolean {
  const names = [process.env.BROWSER, process.platform === 'darwin' ? 'open' : 'xdg-open'];
  const opener = names.map((name) => name && which(name, process.env.PATH)).find(Boolean);
  // The address comes from a server, and any other scheme could start a program.
  if (!opener || !/^https?:\/\//.test(url)) return false;
  spawn(opener, [url], { detached: true, stdio: 'ignore' }).unref();
  return true;
}
