import { relative } from 'node:path';
import { canonical, isWithin } from '@muster/system/paths';

/** An editor speaks each minute, and a browser slows the timers of a hidden tab. */
const LAPSE_MS = 3 * 60_000;

/** The files that have unsaved changes in a browser. */
export class Editors {
  private readonly editors = new Map<string, { files: string[]; lapse: NodeJS.Timeout }>();

  report(editor: string, files: string[]): void {
    clearTimeout(this.editors.get(editor)?.lapse);
    const lapse = setTimeout(() => this.editors.delete(editor), LAPSE_MS).unref();
    this.editors.set(editor, { files: files.map(canonical), lapse });
  }

  unsavedIn(root: string): string[] {
    const files = [...this.editors.values()].flatMap((editor) => editor.files);
    return files.filter((file) => isWithin(file, root)).map((file) => relative(root, file));
  }
}
