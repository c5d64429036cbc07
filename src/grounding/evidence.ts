// The place in the source that a reader should look at to check a word.
import type { Span } from "../text/span.ts";
import { originalSpan } from "../text/tidy.ts";
import type { WordFacts } from "./facts.ts";
import type { Evidence } from "./grounding.ts";
import type { Passage, PassageWord } from "./passage.ts";

/** The aligner's probability, and the embeddings' cosine, from which a different word counts as related. */
const RELATED = { aligned: 0.5, similar: 0.6 };

export function evidenceFor(source: Passage, words: readonly WordFacts[]): (Evidence | null)[] {
  const placed = (kind: Evidence["kind"], sentence: number, span: Span = source.sentences[sentence]): Evidence => ({
    ...originalSpan(source, span),
    kind,
    sentence: originalSpan(source, source.sentences[sentence]),
  });
  const overlapping = new Set(words.filter(({ inClosest }) => inClosest).map(({ sentence }) => sentence));
  return words.map((word) => {
    const same = sameWord(source, word);
    const found = same ?? otherNumber(source, word) ?? relatedWord(source, word);
    if (found) return placed(same ? "same" : "related", found.sentence, found);
    return overlapping.has(word.sentence) ? placed("sentence", word.closest) : null;
  });
}

/** Of several, the aligner's choice, or else the nearest to the closest sentence. A stop word elsewhere shows nothing. */
function sameWord({ words }: Passage, { stems, text, links, closest, isStopWord }: WordFacts): PassageWord | undefined {
  const matches = words.filter((word) =>
    stems.length > 0 ? stems.every((stem) => word.stems.includes(stem)) : word.text === text,
  );
  if (links && matches.includes(words[links.aligned.word])) return words[links.aligned.word];
  const away = ({ sentence }: PassageWord): number => Math.abs(sentence - closest);
  return matches.filter((word) => !isStopWord || away(word) === 0).sort((a, b) => away(a) - away(b))[0];
}

/** All numbers look alike to a model, so the one to check against is that of the closest sentence, if it has just one. */
function otherNumber({ sentences }: Passage, { text, closest }: WordFacts): PassageWord | undefined {
  if (!/\d/.test(text)) return undefined;
  const numbers = sentences[closest].words.filter((word) => /\d/.test(word.text));
  return numbers.length === 1 ? numbers[0] : undefined;
}

function relatedWord({ words }: Passage, { links, ...word }: WordFacts): PassageWord | undefined {
  if (!links) return undefined;
  if (links.aligned.weight >= RELATED.aligned) return words[links.aligned.word];
  const { word: similar, weight } = links.similar;
  return !word.isStopWord && weight >= RELATED.similar && !words[similar].isStopWord ? words[similar] : undefined;
}
