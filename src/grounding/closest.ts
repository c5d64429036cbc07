// Which sentences of the source a sentence of the summary most likely rests on, by word overlap alone.
import { topIndices } from "../stats/describe.ts";
import { type Passage, stemsBySentence } from "./passage.ts";

/** What a stem still counts for once a chosen sentence has it. */
const ALREADY_COVERED = 0.25;

/** Rare stems count for more. Each further sentence is chosen mostly for the stems that the earlier ones lack. */
export function closestSentences(source: Passage, count: number): (stems: ReadonlySet<string>) => number[] {
  const sentences = stemsBySentence(source);
  const rarity = (stem: string): number =>
    Math.log(1 + sentences.length / Math.max(1, sentences.filter((stems) => stems.has(stem)).length));
  return (stems) => {
    const weights = new Map([...stems].map((stem) => [stem, rarity(stem)]));
    const chosen: number[] = [];
    while (chosen.length < Math.min(count, sentences.length)) {
      const overlaps = sentences.map((own, i) =>
        chosen.includes(i) ? -1 : [...weights].reduce((sum, [stem, weight]) => sum + (own.has(stem) ? weight : 0), 0),
      );
      const [best] = topIndices(overlaps, 1);
      chosen.push(best);
      for (const [stem, weight] of weights) if (sentences[best].has(stem)) weights.set(stem, weight * ALREADY_COVERED);
    }
    return chosen;
  };
}
