import type { Skill } from '../skills.ts';
import { print, printJson } from './print.ts';
import { outputWidth, table } from './table.ts';

export function printSkills(skills: Skill[], asJson: boolean): void {
  if (asJson) printJson(skills.map(({ name, description }) => ({ name, description })));
  else
    print(
      table(
        skills.map(({ name, description }) => [name, description]),
        outputWidth(),
      ),
    );
}
