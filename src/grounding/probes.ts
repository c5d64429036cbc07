// Sentence probes: could the model write a sentence of the summary from one sentence of the source?
// Probing every source sentence would cost twenty times as much, so word overlap picks one.
import type { CanFrame, CanScore } from "../models/capabilities.ts";
import type { Progress } from "../observer.ts";
import type { Span } from "../text/span.ts";
import type { Passage } from "./passage.ts";

/** A token of a summary, when its sentence is scored alone. */
export type Probe = Span & { logProb: number };

export async function probeSentences(
  model: CanFrame & CanScore,
  source: Passage,
  summaries: readonly Passage[],
  progress: Progress,
): Promise<Probe[][]> {
  // Systems often write the same sentence, which is then probed once.
  const closestTo = new Map(
    summaries.flatMap(({ sentences }) => sentences.map(({ text, closest }) => [text, closest])),
  );
  const queries = [...closestTo].map(([text, [closest]]) => {
    const summary = model.tokenizer.encode(text).map(({ id }) => id);
    return { input: model.frame(source.sentences[closest].text), summary, steps: [...summary.keys()] };
  });
  const [texts, answers] = [[...closestTo.keys()], await model.logProbs(queries, progress)];
  return summaries.map(({ sentences }) =>
    sentences.flatMap(({ text, start: from }) => {
      const [tokens, logProbs] = [model.tokenizer.encode(text), answers[texts.indexOf(text)]];
      return tokens.map(({ start, end }, i) => ({ start: from + start, end: from + end, logProb: logProbs[i] }));
    }),
  );
}
