/** The pages that teach agents to use Muster. They are in the build, so they can be read while Muster is down. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ownBuild } from '@muster/config/builds';
import { didYouMean, MusterError } from '@muster/protocol/errors';
import { namesIn } from '@muster/system/files';

export interface Skill {
  name: string;
  description: string;
  /** The whole of its SKILL.md. */
  text: string;
}

const PREFIX = 'muster-';
/** Enough of a word to find its other forms: "delegating" finds "delegate". */
const STEM = 6;
const FILLER = new Set('a an and can do for how i in is it me my of on the to what when with'.split(' '));
/** A word in a page's name or description counts for this many in its text. */
const HEADING_WEIGHT = 3;

export function allSkills(folder = join(ownBuild().folder, 'skills')): Skill[] {
  return namesIn(folder).map((name) => {
    const text = readFileSync(join(folder, name, 'SKILL.md'), 'utf8');
    return { name, description: /^description: (.*)/m.exec(text)?.[1] ?? '', text };
  });
}

export function findSkill(typed: string): Skill {
  const skills = allSkills();
  const short = typed.toLowerCase().replace(PREFIX, '');
  const found = skills.find(({ name }) => name === PREFIX + short);
  if (found) return found;
  const names = skills.map(({ name }) => name.replace(PREFIX, ''));
  throw new MusterError(
    'not-found',
    `There is no skill "${typed}".${didYouMean(short, names) || ` There are ${names.join(', ')}.`}`,
  );
}

function stemsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(
    words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/s$/, '').slice(0, STEM)),
  );
}

/** The pages that hold any word of a question, best first. */
export function searchSkills(skills: Skill[], query: string): Skill[] {
  const wanted = [...stemsOf(query)];
  const count = (text: string): number => wanted.filter(Set.prototype.has, stemsOf(text)).length;
  return skills
    .map((skill) => ({
      skill,
      score: HEADING_WEIGHT * count(`${skill.name} ${skill.description}`) + count(skill.text),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ skill }) => skill);
}
