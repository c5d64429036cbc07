import { toDecimals, toSignedDecimals } from "../../stats/decimals.ts";
import type { Estimate } from "../../stats/estimate.ts";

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
