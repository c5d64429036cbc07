// A `Summarizer` over the LSTM that `align train` writes.
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { lstmConfigOf } from "../../checkpoint/trained-model.ts";
import { SumscopeError, UsageError } from "../../errors.ts";
import type { Progress } from "../../observer.ts";
import { addScaled, floats, integers, type NDArray, rowOf, rowsOf, stack, zeros } from "../../tensor/array.ts";
import { type GateRequest, type Query, tokensAskedIn } from "../capabilities.ts";
import { frameSource, type InputOptions, type ModelInput } from "../frame.ts";
import { embeddingFeeds } from "../gradients/gated-networks.ts";
import { type ModelPool, modelOf } from "../pool.ts";
import { chunks } from "../runtime/batches.ts";
import { plainGeneration } from "../runtime/generation-settings.ts";
import { sourceFeeds } from "../runtime/rows.ts";
import { type NextScores, search } from "../runtime/search.ts";
import type { Companions, Summarizer } from "../summarizer.ts";
import { BOS, EOS, NULL, paddedWithNulls } from "./network.ts";
import { type LstmPrograms, lstmPrograms } from "./programs.ts";

const MOST_SUMMARY_TOKENS = 1024;
const OBJECTIVES_AT_ONCE = 16;

/** A beam search whose scores are divided by length, and which goes on while a better headline may come. */
const GENERATION = { ...plainGeneration([EOS]), numBeams: 5, minLength: 2, maxLength: 100 };

const column = (ids: readonly number[]): NDArray => integers(ids, [ids.length, 1]);

export function lstmSummarizer(
  checkpoint: Checkpoint,
  pool: ModelPool,
  companions: Companions,
  settings: InputOptions,
): Summarizer {
  const { name, tokenizer } = checkpoint;
  const config = lstmConfigOf(checkpoint.config, name);
  const { vocabulary, width, layers } = config.sizes;
  if (tokenizer.pieces.length !== vocabulary) {
    throw new SumscopeError(`The tokenizer of ${name} does not have ${vocabulary} tokens. Do the two belong together?`);
  }
  const programs = lstmPrograms(pool.engine, config, checkpoint.weights);
  const { prompt = "{source}", maxSourceTokens: maxTokens = config.maxSourceTokens } = settings;

  /** Attention needs something to attend to, so an empty source is read as one null token. */
  async function encode({ ids: own, hidden }: ModelInput): Promise<Record<"memory" | "before" | "mask", NDArray>> {
    const ids = own.length > 0 ? own : [NULL];
    const { memory, states } = await programs.encoding.run({ ids: column(ids) });
    const { data } = sourceFeeds([{ ids, hidden }], NULL).sourceMask;
    return { memory, before: states, mask: { data, shape: [1, 1, ids.length] } };
  }

  async function force({ input, summary, steps }: Query, output: "outputs" | "attention" | "logProbs") {
    const ids = column([BOS, ...summary.slice(0, Math.max(0, ...steps))]);
    const results = await programs.decoding.run({ ...(await encode(input)), ids }, [output]);
    return steps.map((step) => rowOf(results[output], step));
  }

  /** What `use` makes of the output at each step of each query. */
  async function read<T>(
    queries: readonly Query[],
    output: "outputs" | "logProbs",
    use: (row: Float32Array, query: number, place: number) => T,
    progress?: Progress,
  ): Promise<T[][]> {
    const results: T[][] = [];
    for (const [i, query] of queries.entries()) {
      results.push((await force(query, output)).map((row, place) => use(row, i, place)));
      progress?.((i + 1) / queries.length);
    }
    return results;
  }

  async function nextScoresFor(input: ModelInput): Promise<NextScores> {
    const encoded = await encode(input);
    let states = new Map([["", encoded.before.data]]);
    return async (sequences, raw) => {
      const before = stack(sequences.map((tokens) => states.get(`${tokens.slice(0, -1)}`) as Float32Array));
      const last = sequences.map((tokens) => tokens[tokens.length - 1]);
      const results = await programs.decoding.run({ ...encoded, before, ids: integers(last, [1, last.length]) });
      states = new Map(rowsOf(results.states).map((state, i) => [`${sequences[i]}`, state]));
      const rows = rowsOf(raw ? results.logits : results.logProbs);
      // Null steps come only after the end, where the search has stopped.
      for (const row of rows) for (const token of [BOS, NULL]) row[token] = -Infinity;
      return rows;
    };
  }

  const { predicting } = programs;
  return {
    ...modelOf(checkpoint, pool),
    prompt,
    companions,
    width,
    generation: GENERATION,
    vocabularySize: vocabulary,
    maxSourceTokens: maxTokens,
    maxSummaryTokens: MOST_SUMMARY_TOKENS,
    layers: ["embeddings"],
    fillerToken: NULL,
    operationsOf: ({ sourceRows, summaryRows, scoredRows }) =>
      32 * layers * width ** 2 * (sourceRows + summaryRows) + 2 * width * vocabulary * scoredRows,
    peakRate: pool.peakRate,
    dispose: pool.dispose,
    frame: (source) => frameSource({ tokenizer, prompt, before: [], after: [], maxTokens }, source),
    generate: async (input, chosen, progress) => search(await nextScoresFor(input), [BOS], chosen, progress),
    attention: (query) => force(query, "attention"),
    gateGradients: (request, progress) => gateGradients(programs, vocabulary, request, progress),
    embeddings: async (ids) => stack(rowsOf((await programs.embedding.run({ ids: column(ids) })).embeddings)),
    states: (queries) => read(queries, "outputs", (state) => state),
    distributions: (queries, use, progress) => read(queries, "logProbs", use, progress),
    logProbs: (queries, progress) =>
      read(queries, "logProbs", (row, query, place) => row[tokensAskedIn(queries[query])[place]], progress),

    startingWith() {
      throw new UsageError(`${name} has only one way to start a summary. Use the plain preset.`);
    },

    uam: predicting && {
      learnedNulls: true,
      async predict(frame, summary) {
        const labels = paddedWithNulls(summary, frame.ids.length);
        const outputs = stack(await force({ input: frame, summary: labels, steps: [...labels.keys()] }, "outputs"));
        const { predicted } = await predicting.run({ outputs: { ...outputs, shape: [labels.length, 1, width] } });
        const source = frame.ids.slice(frame.content.start, frame.content.end);
        return rowsOf(predicted).map((row) => Float32Array.from(source, (id) => row[id]));
      },
    },
  };
}

async function gateGradients(
  { gating }: LstmPrograms,
  vocabulary: number,
  { ids, baseline, summary, objectives, path }: GateRequest,
  progress?: Progress,
): Promise<Float32Array[]> {
  const source = embeddingFeeds(ids, baseline);
  const totals: Float32Array[] = [];
  for (const batch of chunks(objectives, OBJECTIVES_AT_ONCE)) {
    const time = Math.max(...batch.flat().map(({ step }) => step)) + 1;
    const cotangents = zeros([batch.length, time, 1, vocabulary]);
    for (const [i, terms] of batch.entries()) {
      for (const { step, token, weight } of terms) rowOf(cotangents, i * time + step)[token] += weight;
    }
    const sums = zeros([batch.length, ids.length]);
    for (const { at, weight } of path) {
      const gates = floats(Array(ids.length).fill(at), [1, ids.length]);
      const feeds = { ...source, gates, cotangents, ids: column([BOS, ...summary.slice(0, time - 1)]) };
      addScaled(sums.data, (await gating.run(feeds)).gradient.data, weight);
    }
    totals.push(...rowsOf(sums));
    progress?.(totals.length / objectives.length);
  }
  return totals;
}
