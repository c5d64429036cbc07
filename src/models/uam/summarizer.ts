// A `Summarizer` over the LSTM that `align train` writes.
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { lstmConfigOf } from "../../checkpoint/trained-model.ts";
import { SumscopeError, UsageError } from "../../errors.ts";
import type { Progress } from "../../observer.ts";
import {
  addScaled,
  type Floats,
  floats,
  integers,
  type NDArray,
  rowOf,
  rowsOf,
  stack,
  zeros,
} from "../../tensor/array.ts";
import { matmulRate } from "../../tensor/rate.ts";
import type { GateRequest, Query } from "../capabilities.ts";
import { HIDDEN } from "../families/layers.ts";
import { frameSource, type ModelInput } from "../frame.ts";
import type { ModelPool } from "../pool.ts";
import { chunks } from "../runtime/batches.ts";
import type { InputOptions } from "../runtime/conventions.ts";
import type { GenerationSettings } from "../runtime/generation-settings.ts";
import { type Stepper, search } from "../runtime/search.ts";
import type { Companions, Summarizer } from "../summarizer.ts";
import { BOS, EOS, NULL, paddedWithNulls } from "./network.ts";
import { type LstmPrograms, lstmPrograms } from "./programs.ts";

const MOST_SUMMARY_TOKENS = 1024;
const OBJECTIVES_AT_ONCE = 16;

/** A beam search whose scores are divided by length, and which goes on while a better headline may come. */
const GENERATION: GenerationSettings = {
  numBeams: 5,
  minLength: 2,
  maxLength: 100,
  lengthPenalty: 1,
  noRepeatNgramSize: 0,
  repetitionPenalty: 1,
  earlyStopping: false,
  endTokens: [EOS],
};

const column = (ids: readonly number[]): NDArray => integers(ids, [ids.length, 1]);

export function lstmSummarizer(
  checkpoint: Checkpoint,
  { engine, dispose }: ModelPool,
  companions: Companions,
  settings: InputOptions,
): Summarizer {
  const { name, revision, configDigest, tokenizer } = checkpoint;
  const config = lstmConfigOf(checkpoint.config, name);
  const { vocabulary, width, layers } = config.sizes;
  if (tokenizer.pieces.length !== vocabulary) {
    throw new SumscopeError(`The tokenizer of ${name} does not have ${vocabulary} tokens. Do the two belong together?`);
  }
  const programs = lstmPrograms(engine, config, checkpoint.weights);
  const { prompt = "{source}", maxSourceTokens: maxTokens = config.maxSourceTokens } = settings;

  /** Attention needs something to attend to, so an empty source is read as one null token. */
  async function encode({ ids, hidden = [] }: ModelInput): Promise<Record<"memory" | "before" | "mask", Floats>> {
    const { memory, states } = await programs.encoding.run({ ids: column(ids.length > 0 ? ids : [NULL]) });
    const mask = zeros([1, 1, memory.shape[1]]);
    for (const position of hidden) mask.data[position] = HIDDEN;
    return { memory, before: states, mask };
  }

  async function force({ input, summary, steps }: Query, output: "outputs" | "attention" | "logProbs") {
    const ids = column([BOS, ...summary.slice(0, Math.max(0, ...steps))]);
    const results = await programs.decoding.run({ ...(await encode(input)), ids }, [output]);
    return steps.map((step) => rowOf(results[output], step));
  }

  async function stepperFor(input: ModelInput): Promise<Stepper> {
    const encoded = await encode(input);
    const states: Float32Array[] = [];
    let latest: Record<"states" | "logits" | "logProbs", Floats>;
    return {
      async advance(rows) {
        const before = stack(rows.map(({ after }) => states[after.at(-1) ?? -1] ?? encoded.before.data));
        const ids = integers(
          Array.from(rows, ({ token }) => token),
          [1, rows.length],
        );
        latest = await programs.decoding.run({ ...encoded, before, ids }, ["states", "logits", "logProbs"]);
        states.push(...rowsOf(latest.states));
        return rowsOf(latest.states);
      },
      async scores(_, raw) {
        const rows = rowsOf(raw ? latest.logits : latest.logProbs);
        // Null steps come only after the end, where the search has stopped.
        for (const row of rows) for (const token of [BOS, NULL]) row[token] = -Infinity;
        return rows;
      },
    };
  }

  const { predicting } = programs;
  const model: Summarizer = {
    name,
    revision,
    configDigest,
    precision: engine.precision,
    tokenizer,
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
    peakRate: () => matmulRate(engine),
    dispose,
    frame: (source) => frameSource({ tokenizer, prompt, before: [], after: [], maxTokens }, source),
    generate: async (input, chosen, progress) => search(await stepperFor(input), [BOS], chosen, progress),
    attention: (query) => force(query, "attention"),
    gateGradients: (request, progress) => gateGradients(programs, vocabulary, request, progress),
    embeddings: async (ids) => stack(rowsOf((await programs.embedding.run({ ids: column(ids) })).embeddings)),

    async states(queries) {
      const states: Float32Array[][] = [];
      for (const query of queries) states.push(await force(query, "outputs"));
      return states;
    },

    async distributions(queries, use, progress) {
      for (const [i, query] of queries.entries()) {
        for (const [place, row] of (await force(query, "logProbs")).entries()) use(row, i, place);
        progress?.((i + 1) / queries.length);
      }
    },

    async logProbs(queries, progress) {
      const values = queries.map((): number[] => []);
      const read = (row: Float32Array, i: number, place: number): void => {
        const { summary, steps, tokens } = queries[i];
        values[i][place] = row[tokens?.[place] ?? summary[steps[place]]];
      };
      await model.distributions(queries, read, progress);
      return values;
    },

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
  return model;
}

async function gateGradients(
  { gating }: LstmPrograms,
  vocabulary: number,
  { ids, baseline, summary, objectives, path }: GateRequest,
  progress?: Progress,
): Promise<Float32Array[]> {
  const source = {
    sourceIds: column(ids),
    baselineIds: column(baseline ?? ids),
    baselineScale: floats([baseline ? 1 : 0]),
  };
  const totals: Float32Array[] = [];
  for (const batch of chunks(objectives, OBJECTIVES_AT_ONCE)) {
    const time = Math.max(...batch.flat().map(({ step }) => step)) + 1;
    const cotangents = zeros([batch.length, time, 1, vocabulary]);
    for (const [i, terms] of batch.entries()) {
      for (const { step, token, weight } of terms) rowOf(cotangents, i * time + step)[token] += weight;
    }
    const sums = zeros([batch.length, ids.length]);
    for (const { at, weight } of path) {
      const gates = floats(Array(ids.length).fill(at), [ids.length, 1, 1]);
      const feeds = { ...source, gates, cotangents, ids: column([BOS, ...summary.slice(0, time - 1)]) };
      addScaled(sums.data, (await gating.run(feeds)).gradient.data, weight);
    }
    totals.push(...rowsOf(sums));
    progress?.(totals.length / objectives.length);
  }
  return totals;
}
