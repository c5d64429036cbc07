// The place in the source that a reader should look at to check a word.
import { originalSpan } from "../text/tidy.ts";
import { isStopWord } from "../text/word-lists.ts";
import type { WordFacts } from "./facts.ts";
import type { Evidence } from "./grounding.ts";
import type { Passage } from "./passage.ts";

/** The aligner's probability, and the embeddings' cosine, from which a different word counts as related. */
const RELATED = { aligned: 0.5, similar: 0.6 };

export function evidenceFor(source: Passage, words: readonly WordFacts[]): (Evidence | null)[] {
  const placed = (kind: Evidence["kind"], sentence: number, span = source.sentences[sentence]): Evidence => ({
    ...originalSpan(source, span),
    kind,
    sentence: originalSpan(source, source.sentences[sentence]),
  });
  const overlapping = new Set(words.filter(({ inClosest }) => inClosest).map(({ sentence }) => sentence));
  return words.map((word) => {
    const same = sameWord(source, word);
    const found = source.words[same ?? otherNumber(source, word) ?? relatedWord(source, word) ?? -1];
    if (found) return placed(same === undefined ? "related" : "same", found.sentence, found);
    return overlapping.has(word.sentence) ? placed("sentence", word.closest) : null;
  });
}

/** Of several, the aligner's choice, or else the nearest to the closest sentence. A stop word elsewhere shows nothing. */
function sameWord({ words }: Passage, { stems, text, links, closest, isStopWord }: WordFacts): number | undefined {
  const matches = [...words.keys()].filter((i) =>
    stems.length > 0 ? stems.every((stem) => words[i].stems.includes(stem)) : words[i].text === text,
  );
  if (links && matches.includes(links.aligned.word)) return links.aligned.word;
  const away = (i: number): number => Math.abs(words[i].sentence - closest);
  return matches.filter((i) => !isStopWord || away(i) === 0).sort((a, b) => away(a) - away(b))[0];
}

/** All numbers look alike to a model, so the one to check against is that of the closest sentence, if it has just one. */
function otherNumber({ words }: Passage, { text, closest }: WordFacts): number | undefined {
  if (!/\d/.test(text)) return undefined;
  const numbers = [...words.keys()].filter((i) => words[i].sentence === closest && /\d/.test(words[i].text));
  return numbers.length === 1 ? numbers[0] : undefined;
}

function relatedWord({ words }: Passage, { links, ...word }: WordFacts): number | undefined {
  if (!links) return undefined;
  if (links.aligned.weight >= RELATED.aligned) return links.aligned.word;
  const { word: similar, weight } = links.similar;
  return !word.isStopWord && weight >= RELATED.similar && !words[similar].parts.every(isStopWord) ? similar : undefined;
}
