// Sentence probes: could the model write a sentence of the summary from one sentence of the source?
// Probing every source sentence would cost twenty times as much, so word overlap picks one.
import type { CanFrame, CanScore } from "../models/capabilities.ts";
import type { Progress } from "../observer.ts";
import type { Span } from "../text/span.ts";
import { closestSentences } from "./closest.ts";
import { type Passage, sentenceText, stemsBySentence } from "./passage.ts";

/** One sentence of the summary, scored alone, given one of the source. */
export interface Probe {
  /** An index into the source's sentences. */
  sentence: number;
  /** Placed in the whole summary. */
  tokens: (Span & { logProb: number })[];
}

/** For each summary, a probe for each of its sentences. */
export async function probeSentences(
  model: CanFrame & CanScore,
  source: Passage,
  summaries: readonly Passage[],
  progress: Progress,
): Promise<Probe[][]> {
  const closest = closestSentences(source, 1);
  // Systems often write the same sentence, which is then probed once.
  const plans = new Map(
    summaries.flatMap((summary) =>
      stemsBySentence(summary).map((stems, own) => {
        const text = sentenceText(summary, own);
        return [text, { sentence: closest(stems)[0], tokens: model.tokenizer.encode(text) }] as const;
      }),
    ),
  );
  const queries = [...plans.values()].map(({ sentence, tokens }) => ({
    input: model.frame(sentenceText(source, sentence)),
    summary: tokens.map(({ id }) => id),
    steps: [...tokens.keys()],
  }));
  const logProbs = await model.logProbs(queries, progress);
  const probes = new Map([...plans].map(([text, plan], i) => [text, { ...plan, logProbs: logProbs[i] }]));
  return summaries.map((summary) =>
    summary.sentences.map(({ start }, own) => {
      const { sentence, tokens, logProbs } = probes.get(sentenceText(summary, own)) as NonNullable<
        ReturnType<typeof probes.get>
      >;
      const placed = tokens.map((token, i) => ({
        start: start + token.start,
        end: start + token.end,
        logProb: logProbs[i],
      }));
      return { sentence, tokens: placed };
    }),
  );
}
