// How numbers and names are written.
import { toDecimals, toSignedDecimals } from "../../stats/decimals.ts";
import { groupBy } from "../../stats/describe.ts";
import type { Estimate } from "../../stats/estimate.ts";
import type { Span } from "../../text/span.ts";

export const count = (value: number): string => value.toLocaleString("en");

export const counted = (value: number, noun: string, plural = `${noun}s`): string =>
  `${count(value)} ${value === 1 ? noun : plural}`;

const isNumber = (value: number | null | undefined): value is number => !Number.isNaN(value ?? Number.NaN);

export function fixed(value: number | null | undefined, decimals = 2): string {
  return isNumber(value) ? toDecimals(value, decimals).replace("-", "−") : "–";
}

export const probability = (p: number): string => (p < 0.005 ? "<0.01" : fixed(p));

export const signed = (value: number, decimals = 2): string =>
  isNumber(value) ? toSignedDecimals(value, decimals).replace("-", "−") : "–";

/** For scores of any size. */
export const significant = (value: number): string => String(Number(value.toPrecision(3))).replace("-", "−");

export const percent = (share: number, decimals = 0): string =>
  Number.isFinite(share) ? `${fixed(100 * share, decimals)}%` : "–";

/** For a level of confidence, which must not be rounded: 99.9% is not 100%. */
export const exactPercent = (share: number): string => `${Number((100 * share).toFixed(6))}%`;

export const pValue = (p: number | null | undefined): string => ((p ?? 1) < 0.001 ? "<0.001" : fixed(p, 3));

export function interval({ low, high }: Estimate, decimals: number): string {
  return low === null ? "" : `[${fixed(low, decimals)}, ${fixed(high, decimals)}]`;
}

export const clipped = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;

/** Long names tend to differ at their ends, so it is the middle that goes. */
export function elided(name: string, most: number): string {
  const [letters, head] = [[...name], Math.floor(most / 2)];
  return letters.length > most ? [...letters.slice(0, head), "…", ...letters.slice(head + 1 - most)].join("") : name;
}

export const textIn = (text: string, { start, end }: Span): string => text.slice(start, end);

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const shortId = (id: string): string => elided(id, 26) || "(no id)";

/** "scores.rouge2.f1" reads as "rouge2 f1", and "scores.bleu.value" as "bleu". */
export function figureName(path: string): string {
  return path
    .replace(/^scores\.(.+)\.value$/s, "$1")
    .replace(/^scores\.([^.]+)\./, "$1 ")
    .replace(/^predictions\./, "predicted ")
    .replace(/^human\./, "human ")
    .replace(/^(features|nouveau)\./, "");
}

/** A token that is all white space, or empty, would otherwise be invisible. */
export const visible = (text: string): string => text.trim() || (text.includes("\n") ? "↵" : "␣");

/** Of a beginning that names share, this many letters stay before their first difference. */
const LEAD_IN = 3;

/**
 * Each name in at most `most` letters, which must be 12 or more. Those of systems often differ in a few letters, which
 * must stay in sight, so names that would read alike lose their shared beginning.
 */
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

/** Neighbours, as many together as fit, like the words of a line. No items make one empty group. */
export function fittingGroups<Item>(items: readonly Item[], fit: (group: Item[]) => boolean): Item[][] {
  const groups: Item[][] = [[]];
  for (const item of items) {
    const group = groups[groups.length - 1];
    if (group.length === 0 || fit([...group, item])) group.push(item);
    else groups.push([item]);
  }
  return groups;
}
