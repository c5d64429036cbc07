// Next-token distributions from llama.cpp, whose one sequence is rewound to the beginning that two queries share.
import type { ControlledEvaluateInputItem, LlamaContextSequence, Token } from "node-llama-cpp";
import { option, UsageError } from "../../errors.ts";
import type { Progress } from "../../observer.ts";
import { groupBy, sum } from "../../stats/describe.ts";
import { type Query, tokensAskedIn } from "../capabilities.ts";
import type { ModelPool } from "../pool.ts";
import { chunks } from "../runtime/batches.ts";
import { checkLength } from "../runtime/conventions.ts";
import type { GgufFile } from "./file.ts";

/**
 * A distribution reaches JavaScript as a Map, which for a whole vocabulary costs more than the model's step. So where
 * one token's probability is enough, only this many of the likeliest are fetched. The others hold next to nothing.
 */
const LIKELIEST = 4096;
/** Added to the logit of the token that is asked about, so that it is among those, and then taken off again. */
const BOOST = 30;

const BATCH_SIZE = 256;
/** Of the Maps that are held at once. */
const MOST_ENTRIES = 2 ** 21;
/** The cache of keys and values is sized for the work at hand, in steps of this many tokens. */
const CONTEXT_STEP = 1024;
/** Left free in it, so that it need not be made anew while a summary is written. */
const SUMMARY_ROOM = 256;

/** The whole vocabulary, or the likeliest tokens with the one that a query asks about. */
type Breadth = "whole" | "likeliest";
type Use<T> = (logProbs: Float32Array, query: number, place: number) => T;

export class Session {
  private current: { sequence: LlamaContextSequence; size: number } | undefined;
  private lastInputs = "";
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly file: GgufFile,
    private readonly pool: ModelPool,
  ) {}

  /** What `use` makes of the log-probabilities at each step of each query. Calls take turns. */
  read<T>(queries: readonly Query[], breadth: Breadth, use: Use<T>, progress?: Progress): Promise<T[][]> {
    const reading = this.turn.then(() => this.readAll(queries, breadth, use, progress));
    this.turn = reading.catch(() => {});
    return reading;
  }

  private async readAll<T>(
    queries: readonly Query[],
    breadth: Breadth,
    use: Use<T>,
    progress?: Progress,
  ): Promise<T[][]> {
    const results = queries.map((): T[] => []);
    // In this order, neighbours share the longest beginnings, and none is computed twice.
    const passes = [...queries.entries()]
      .filter(([, { steps }]) => steps.length > 0)
      .map(([index, query]) => ({ index, query, key: `${this.tokensOf(query)}` }))
      .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
    if (passes.length === 0) return results;
    const needs = passes.map(({ query: { input, steps } }) => input.ids.length + Math.max(SUMMARY_ROOM, ...steps));
    const sequence = await this.sequenceFor(needs.reduce((a, b) => Math.max(a, b)));

    // Rounding depends on how rows fell into batches, and a record's results must not depend on the record before it.
    const inputs = [...new Set(passes.map(({ query }) => `${query.input.ids}`))];
    if (inputs.length > 1 || inputs[0] !== this.lastInputs) await sequence.clearHistory();
    this.lastInputs = inputs.length > 1 ? "" : inputs[0];
    for (const [done, { index, query }] of passes.entries()) {
      for await (const [logProbs, place] of this.readOne(sequence, query, breadth)) {
        results[index][place] = use(logProbs, index, place);
      }
      progress?.((done + 1) / passes.length);
    }
    return results;
  }

  private async *readOne(
    sequence: LlamaContextSequence,
    query: Query,
    breadth: Breadth,
  ): AsyncGenerator<[Float32Array, number]> {
    const { input, steps } = query;
    const [tokens, asked] = [this.tokensOf(query), tokensAskedIn(query)];
    const placesAt = groupBy(steps.keys(), (place) => input.ids.length - 1 + steps[place]);
    const first = Math.min(...placesAt.keys());
    await sequence.adaptStateToTokens(tokens.slice(0, first), false);
    await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(sequence.nextTokenIndex, first));

    const size = this.file.vocabularySize;
    const rowsAtOnce = Math.ceil(MOST_ENTRIES / (breadth === "whole" ? size : LIKELIEST));
    for (const positions of chunks([...tokens.keys()].slice(first), rowsAtOnce)) {
      const rows = positions.map((position) => {
        const places = placesAt.get(position) ?? [];
        const wanted = places.flatMap((place) => asked[place] ?? []) as Token[];
        // node-llama-cpp ignores a boost to a token that ends the text.
        const isWhole = breadth === "whole" || wanted.some((token) => this.file.model.isEogToken(token));
        return { token: tokens[position], places, boosted: isWhole ? undefined : wanted };
      });
      const results = await sequence.controlledEvaluate(
        rows.map(({ token, places, boosted }) => (places.length > 0 ? this.asking(token, boosted) : token)),
      );
      for (const [i, { places, boosted }] of rows.entries()) {
        const probabilities = results[i]?.next.probabilities;
        if (probabilities) for (const place of places) yield [logProbsOf(probabilities, boosted ?? [], size), place];
      }
    }
  }

  private asking(token: Token, boosted: Token[] | undefined): ControlledEvaluateInputItem {
    const { llamaCpp, model } = this.file;
    const tokenBias = new llamaCpp.library.TokenBias(model.tokenizer).set(boosted ?? [], { logit: BOOST });
    const options = { temperature: 1, minP: 0, topP: 1, topK: boosted ? LIKELIEST : 0, tokenBias };
    return [token, { generateNext: { probabilities: true, options } }];
  }

  /** What the model reads for a query. */
  private tokensOf({ input, summary, steps }: Query): Token[] {
    const { name, model } = this.file;
    if (input.hidden?.length) throw new UsageError(`llama.cpp cannot hide a token from the attention of ${name}.`);
    const tokens = [...input.ids, ...summary.slice(0, Math.max(...steps))];
    checkLength(name, tokens.length, model.trainContextSize);
    return tokens as Token[];
  }

  private async sequenceFor(length: number): Promise<LlamaContextSequence> {
    // node-llama-cpp silently drops the beginning of a text that fills its context.
    const size = CONTEXT_STEP * Math.ceil((length + 1) / CONTEXT_STEP);
    if (this.current?.size === size) return this.current.sequence;
    await this.current?.sequence.context.dispose();
    this.current = undefined;
    const { name, model, llamaCpp } = this.file;
    // A sliding window's cache must keep all its rows to be rewound.
    const settings = { contextSize: size, batchSize: BATCH_SIZE, swaFullCache: true };
    const { cpuRam } = await model.fileInsights.estimateContextResourceRequirementsV2({
      ...settings,
      modelGpuLayers: model.gpuLayers,
    });
    this.pool.budget.checkSource(length, cpuRam);
    const context = await model
      .createContext({ ...settings, threads: this.pool.engine.threads })
      .catch(llamaCpp.blame(`${name} cannot read ${length} tokens here, so lower ${option("maxSourceTokens")}`));
    this.current = { sequence: context.getSequence(), size };
    return this.current.sequence;
  }
}

/** They are summed again, since llama.cpp's sum in 32 bits loses the smallest. */
function logProbsOf(probabilities: Map<Token, number>, boosted: readonly Token[], size: number): Float32Array {
  const weights = [...probabilities].map(([token, p]) => (boosted.includes(token) ? p * Math.exp(-BOOST) : p));
  const total = sum(weights);
  const logProbs = new Float32Array(size).fill(-Infinity);
  for (const [i, token] of [...probabilities.keys()].entries()) logProbs[token] = Math.log(weights[i] / total);
  return logProbs;
}
