import { basename, dirname, join, relative } from 'node:path';
import { ViewPublisher } from '@muster/bus/views';
import type { Input, Output, ViewRecord } from '@muster/protocol/catalog';
import { canonical } from '@muster/system/paths';
import type { Scope } from '../registry.ts';
import { readFile } from './read.ts';

/** For each workspace. An older one is dropped. */
const MAX_SHOWN = 10;

/** What agents have asked to show. It is a view, so that a page that opens later still gets it. */
export class Shown {
  private readonly records = new Map<string, ViewRecord<'shown'>>();
  private readonly view: ViewPublisher<'shown'>;

  constructor(private readonly scope: Scope) {
    this.view = new ViewPublisher(scope.bus, 'shown', this.records);
  }

  show({ path: given, line }: Input<'workspaces.show'>): Output<'workspaces.show'> {
    const folder = canonical(dirname(given));
    const { id, name, path: root } = this.scope.registry.find(folder);
    const path = relative(root, join(folder, basename(given)));
    // The caller hears now why the editor would refuse it.
    readFile(root, path);
    const file = { path, line: line ?? null, time: new Date().toISOString() };
    const others = this.records.get(id)?.files.filter((each) => each.path !== path) ?? [];
    const record = { workspace: id, files: [...others, file].slice(-MAX_SHOWN) };
    this.records.set(id, record);
    this.view.set(id, record);
    return { ...file, workspace: id, name };
  }

  stop(): void {
    this.view.stop();
  }
}
