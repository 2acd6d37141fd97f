/** A port, a path or an address, as one on this machine that is not the page's own. */
export function previewAddress(
  typed: string,
  current: string | undefined,
  pagePort: string,
): string | undefined {
  const text = typed.trim().replace(/^:?(?=\d+(\/|$))/, 'localhost:');
  const whole = /^[a-z]+:\/\/|^\//i.test(text) ? text : `http://${text}`;
  if (!URL.canParse(whole, current)) return undefined;
  const url = new URL(whole, current);
  const isLocal = url.protocol === 'http:' && ['localhost', '127.0.0.1'].includes(url.hostname);
  return isLocal && url.port !== pagePort && !url.username && !url.password ? url.href : undefined;
}
