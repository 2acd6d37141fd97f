/** From a git remote's address to a repository on a host. */

export interface Address {
  /** `https://host`, or `http://` for a server on this machine. For SSH, the host may be an alias. */
  origin: string;
  owner: string;
  name: string;
  ssh: boolean;
}

/** `git@host:owner/name`, which is no URL. */
const SCP_LIKE = /^(?:[^@/]+@)?([^/:]+):(?!\/\/)\/?(.*)$/;
const LOOPBACK = new Set(['127.0.0.1', 'localhost', '[::1]']);

/** Nothing, for a local path or for anything that is not `owner/name` on a host. */
export function parseRemote(address: string): Address | undefined {
  const url = URL.parse(address.replace(SCP_LIKE, 'ssh://$1/$2'));
  const [, owner, name] = /^\/(\w[\w.-]*)\/([\w.-]+?)(?:\.git)?\/?$/.exec(url?.pathname ?? '') ?? [];
  if (!url || !/^\w/.test(url.hostname) || !owner || !name || /^\.+$/.test(name)) return undefined;
  const web = /^https?:$/.test(url.protocol);
  // A token never crosses a network in the clear.
  const scheme = url.protocol === 'http:' && LOOPBACK.has(url.hostname) ? 'http' : 'https';
  const host = (web ? url.host : url.hostname)
    .toLowerCase()
    .replace(/^(www|ssh)\.github\.com$/, 'github.com');
  return { origin: `${scheme}://${host}`, owner, name, ssh: url.protocol.includes('ssh') };
}

export const hostOf = (origin: string): string => origin.replace(/^.*\/\//, '');

/** github.com, and the hosts of Enterprise Cloud with data residency. They share their token variables. */
export const isCloud = (host: string): boolean => host === 'github.com' || host.endsWith('.ghe.com');

export function apiOf(origin: string, dotComApi: string): string {
  const host = hostOf(origin);
  if (host === 'github.com') return dotComApi;
  return isCloud(host) ? `https://api.${host}` : `${origin}/api/v3`;
}
