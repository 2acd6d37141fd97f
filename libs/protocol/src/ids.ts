/** No vowels, so an id spells nothing; no 0, 1 or l, so it can be read aloud. */
const ALPHABET = 'bcdfghjkmnpqrstvwxz23456789';
const LENGTH = 10;

export function newId(): string {
  const draws = crypto.getRandomValues(new Uint32Array(LENGTH));
  return Array.from(draws, (draw) => ALPHABET[draw % ALPHABET.length]).join('');
}
