// What fitting and measuring `align run --method contextual` share.

import { addBeliefs, denseRows } from "../dist/align/contextual/contextual.js";
import { cosinesOf } from "../dist/align/contextual/cosines.js";
import { evidenceOf } from "../dist/align/contextual/features.js";
import { pairsOf } from "../dist/align/contextual/pairs.js";
import { countLinks } from "../dist/align/measures.js";
import { caseOf } from "../dist/commands/align-eval/command.js";
import { chunks } from "../dist/models/runtime/batches.js";
import { splitWords } from "../dist/text/words.js";
import { cached } from "./support.mjs";

/** Each record's gold links and pairs, with the cosines and the evidence of each pair. */
export async function readCases(encoder, records) {
  const cases = [];
  for (const record of records) {
    const { source, text, gold } = caseOf(record);
    const readings = [];
    for await (const pair of pairsOf(encoder, source, text)) {
      const key = ["cosines", encoder.name, encoder.revision, encoder.precision, pair];
      const cosines = await cached(key, () => cosinesOf(encoder, pair));
      readings.push({ pair, cosines, evidence: evidenceOf(pair, cosines) });
    }
    cases.push({ sourceWords: splitWords(source), summaryWords: splitWords(text), gold, readings });
  }
  return cases;
}

/** As `align eval` counts, with `gridFor` giving the beliefs within each pair. */
export function countCase(each, gridFor) {
  const beliefs = each.summaryWords.map(() => new Map());
  for (const reading of each.readings) addBeliefs(beliefs, reading.pair, gridFor(reading));
  return countLinks(each, denseRows(beliefs, each.sourceWords.length), each.gold);
}

const [SOURCES, EVERY] = [30, 3];
const JOINS_LEFT = /^([,.;:?!%)]|''|'s?|n't)$/;
const JOINS_RIGHT = /^([($]|``)$/;

/**
 * Stands in for long texts, of which none has human links. About 30 sources make a document, and the statement of every
 * third is an item of its summary. Punctuation is put back against its word, as people type it, and loses its links.
 */
export function asDocuments(records) {
  const distinct = [...new Map(records.map((record) => [record.source, record])).values()];
  return chunks(distinct, SOURCES).map((some) => {
    const [source, summary, alignment] = [[], [], []];
    for (const [k, record] of some.entries()) {
      const read = append(source, record.source);
      if (k % EVERY > 0) continue;
      const written = append(summary, `- ${record.reference}`).slice(1);
      const links = record.alignment.map(([i, j]) => [read[i], written[j]]);
      alignment.push(...links.filter((link) => !link.includes(undefined)));
    }
    return { source: source.join(" "), reference: summary.join(" "), alignment };
  });
}

/** Adds a paragraph to some words, and returns where each of its tokens went, unless it joined another. */
function append(words, tokenized) {
  const tokens = tokenized.split(" ");
  const places = tokens.map((token, k) => {
    if (k > 0 && (JOINS_LEFT.test(token) || JOINS_RIGHT.test(tokens[k - 1]))) words[words.length - 1] += token;
    else words.push(token);
    return JOINS_LEFT.test(token) || JOINS_RIGHT.test(token) ? undefined : words.length - 1;
  });
  words[words.length - 1] += "\n\n";
  return places;
}
