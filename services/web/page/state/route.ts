/** Where the page is: `#/w/<workspace>`, `#/s/<session>`, or `#/<view>` with an optional argument. */
import { create } from 'zustand';

export interface Route {
  /** Empty at the start. */
  name: string;
  argument: string;
}

function read(): Route {
  const [, name = '', argument = ''] = /^#\/([\w-]*)\/?(.*)/.exec(location.hash) ?? [];
  return { name, argument: new URLSearchParams(`a=${argument}`).get('a') ?? '' };
}

export const useRoute = create<Route>(read);
addEventListener('hashchange', () => useRoute.setState(read()));

export function href(name: string, argument?: string): string {
  return `#/${name}${argument ? `/${encodeURIComponent(argument)}` : ''}`;
}

export function go(name: string, argument?: string): void {
  location.hash = href(name, argument);
  useRoute.setState(read());
}
