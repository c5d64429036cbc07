import { seededRandom, shuffled } from "../../stats/random.ts";
import { type Designer, type Margin, ofMargins, type Sampling, type Subset } from "./design.ts";

/**
 * What a sentence adds to those before it, on average over the orders in which the sentences could be added. The
 * scores sum to the log-probability with the source less that without it.
 */
export const shapley: Designer = (sentences, sampling) =>
  ofMargins(sentences, 2 ** sentences.length <= sampling.ablations ? exact(sentences) : sampled(sentences, sampling));

/** Each number of others is as likely as any, and so is each subset of one size. */
function exact(sentences: Subset): Margin[] {
  const count = sentences.length;
  const subsets = Array.from({ length: 2 ** count }, (_, bits) => sentences.filter((i) => bits & (1 << i)));
  return sentences.flatMap((sentence) =>
    subsets
      .filter((others) => !others.includes(sentence))
      .map((others) => ({ sentence, others, weight: 1 / (count * choose(count - 1, others.length)) })),
  );
}

/** Each order comes with its reverse, which makes the estimate exact where sentences interact only in pairs. */
function sampled(sentences: Subset, { ablations, seed }: Sampling): Margin[] {
  const random = seededRandom(seed);
  const drawn = Array.from({ length: Math.ceil(ablations / (2 * sentences.length)) }, () =>
    shuffled(sentences, random),
  );
  const orders = drawn.flatMap((order) => [order, order.toReversed()]);
  return orders.flatMap((order) =>
    order.map((sentence, place) => ({ sentence, others: order.slice(0, place), weight: 1 / orders.length })),
  );
}

function choose(n: number, k: number): number {
  return k === 0 ? 1 : (n / k) * choose(n - 1, k - 1);
}
