// Long names where room is short. Those of systems often differ in a few letters, which must stay in sight.
import { groupBy } from "../../../stats/describe.ts";
import { elided } from "../format.ts";
import { fittingGroups } from "./fitting-groups.ts";

/** Of a beginning that names share, this many letters stay before their first difference. */
const LEAD_IN = 3;

/** Each name in at most `most` letters, which must be 12 or more. Names that would read alike lose their shared beginning. */
export function shortNames(names: readonly string[], most: number): string[] {
  const short = new Map<string, string>();
  for (const [alike, group] of groupBy([...new Set(names)], (name) => elided(name, most))) {
    const spelt = group.map((name) => [...name]);
    const differ = spelt[0].findIndex((letter, i) => spelt.some((other) => other[i] !== letter));
    const from = (differ < 0 ? spelt[0].length : differ) - LEAD_IN;
    const ends = spelt.map((letters) => `…${letters.slice(from).join("")}`);
    const distinct = group.length > 1 ? shortNames(ends, most) : [alike];
    for (const [i, name] of group.entries()) short.set(name, distinct[i]);
  }
  return names.map((name) => short.get(name) as string);
}

/** A text in lines that each fit, broken after a space or a mark where there is one. */
export function wrapped(text: string, fits: (line: string) => boolean): string[] {
  const parts = text.split(/(?<=[\s/_-])/).flatMap((part) => (fits(part) ? part : [...part]));
  return fittingGroups(parts, (group) => fits(group.join(""))).map((group) => group.join(""));
}
