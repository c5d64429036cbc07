import { createReader } from "../quality/rouge/reader.ts";
import type { RougeSettings } from "../quality/rouge/settings.ts";
import { type Reading, wordSpans } from "./summaries.ts";

/** Asks ROUGE's own reader for each word's term, so that the page needs no stemmer and cannot disagree with it. */
export function readingOf(texts: readonly string[], compared: Iterable<number>, settings: RougeSettings): Reading {
  const { profile } = settings;
  const distinct = new Set<string>();
  for (const index of compared) {
    for (const { start, end } of wordSpans(texts[index], profile)) distinct.add(texts[index].slice(start, end));
  }
  const words = [...distinct];
  const read = createReader({ ...settings, maxWords: 0, maxBytes: 0, sentences: "lines" })(words);
  const terms = words.map((word, i): [string, number] => [word, read[i].terms[0] ?? -1]);
  if (settings.maxWords === 0 && settings.maxBytes === 0) return { profile, terms };
  return { profile, terms, limits: createReader(settings)(texts).map((text) => text.terms.length) };
}
