// Schedules gradients by the gates: one forward pass for each batch of points on the path, then backward passes that
// each carry several objectives and stop at the last decoder row that those can see.
import type { Progress } from "../../observer.ts";
import { addScaled, type Floats, rowOf, stack, zeros } from "../../tensor/array.ts";
import type { GateRequest, Layer } from "../capabilities.ts";
import { isLong } from "../families/network.ts";
import type { Ids } from "../frame.ts";
import { chunks, MOST_ROWS, paddingOf, ROWS_PER_CALL, runsThatFit } from "../runtime/batches.ts";
import { type Head, SCORED_AT_ONCE } from "../runtime/head.ts";
import type { Runner } from "../runtime/runner.ts";

/** The share of one point that fits in the memory budget, below which a pass is so slow that reloading matters little. */
const CROWDED = 0.25;

interface Term {
  row: number;
  token: number;
  weight: number;
}

interface Target {
  terms: readonly Term[];
  /** The decoder rows up to its last term. */
  rows: number;
  /** Where its gradients are summed. */
  total: Float32Array;
}

/** `before` are the decoder's tokens before the summary. */
export async function gateGradients(
  runner: Runner,
  request: GateRequest,
  before: Ids,
  progress?: Progress,
): Promise<Float32Array[]> {
  const totals = request.objectives.map(() => new Float32Array(request.ids.length));
  // Rows that LongRoPE counts as long cannot share a pass with the others, and an objective may have both kinds.
  for (const long of [false, true]) {
    const targets = request.objectives.flatMap((objective, i) => {
      const all = objective.map((term) => ({ ...term, row: before.length - 1 + term.step }));
      const terms = all.filter(({ row }) => isLong(runner.network, row + 1) === long);
      return terms.length > 0 ? { terms, rows: Math.max(...terms.map(({ row }) => row)) + 1, total: totals[i] } : [];
    });
    if (targets.length > 0) await addGradients(runner, request, before, targets, progress);
  }
  return totals;
}

async function addGradients(
  runner: Runner,
  { ids, baseline, summary, layer, path }: GateRequest,
  before: Ids,
  targets: readonly Target[],
  progress?: Progress,
): Promise<void> {
  const longestFirst = targets.toSorted((a, b) => b.rows - a.rows);
  const time = longestFirst[0].rows;
  const limits = batchLimits(runner, layer, ids.length, time);

  // A pass over a long source cannot be split. Where it is far over the budget, other sessions make room.
  if (layer === "embeddings" && limits.points < CROWDED) {
    runner.pool.budget.checkPass(runner.checkpoint.name, ids.length, limits.savedByPoint);
    await runner.pool.engine.releaseSessions();
  }
  const { prepare, forward } = runner.gated(layer, !baseline && path.every(({ at }) => at === 1));
  using prepared = await prepare(ids, baseline, [...before, ...summary].slice(0, time));
  const gateCount = runner.network.kind === "decoder-only" ? time : ids.length;

  const costOf = (some: readonly Target[]): number => some.reduce((rows, target) => rows + limits.rowsOf(target), 0);
  let done = 0;
  for (const points of chunks(path, limits.points)) {
    const gates = stack(points.map(({ at }) => new Float32Array(gateCount).fill(at)));
    using pass = await forward({ ...prepared.values, gates });
    const seeds = await gradientsByStates(runner.head, pass.output, targets);
    for (const batch of runsThatFit(longestFirst, (run) => limits.fits(run, points.length))) {
      const gradients = await pass.pullBack(cotangentsFor(batch, seeds, pass.output));
      batch.forEach(({ total }, i) => {
        for (const [j, { weight }] of points.entries())
          addScaled(total, rowOf(gradients, i * points.length + j), weight);
      });
      done += points.length * costOf(batch);
      progress?.(done / (path.length * costOf(targets)));
    }
  }
}

/** For each term, the gradient of its log-probability by the state at its row, at each point. */
async function gradientsByStates(
  head: Head,
  states: Floats,
  targets: readonly Target[],
): Promise<Map<Term, Float32Array[]>> {
  const [points, time] = states.shape;
  const terms = targets.flatMap((target) => target.terms);
  const choices = terms.flatMap(({ row, token }) =>
    Array.from({ length: points }, (_, point) => ({ state: rowOf(states, point * time + row), token })),
  );
  const gradients: Float32Array[] = [];
  for (const some of chunks(choices, SCORED_AT_ONCE)) gradients.push(...(await head.gradients(some)));
  return new Map(terms.map((term, i) => [term, gradients.slice(i * points, (i + 1) * points)]));
}

/** [targets, points, rows, width], for targets of which the first has the most rows. */
function cotangentsFor(targets: readonly Target[], seeds: Map<Term, Float32Array[]>, states: Floats): Floats {
  const [[points, , width], { rows }] = [states.shape, targets[0]];
  const cotangents = zeros([targets.length, points, rows, width]);
  for (const [i, { terms }] of targets.entries()) {
    for (const term of terms) {
      seeds.get(term)?.forEach((seed, point) => {
        addScaled(rowOf(cotangents, (i * points + point) * rows + term.row), seed, term.weight);
      });
    }
  }
  return cotangents;
}

/** Half of the memory holds what the forward pass saves, and half the backward pass's values. */
function batchLimits({ network, pool }: Runner, layer: Layer, source: number, time: number) {
  const { layers, heads, width, encoderKeys = source } = network.sizes;
  const sourceKeys = network.kind === "decoder-only" ? 0 : source;
  const encoderRows = layer === "embeddings" ? sourceKeys : 0;
  // The keys of a mean row. Where the encoder has a window, only the decoder's rows meet the whole source.
  const meanOf = (keys: number): number =>
    (encoderRows * Math.min(keys, encoderKeys) + time * keys) / (encoderRows + time);
  const savedPerRow = 2 * 4 * layers * (16 * width + 2 * heads * meanOf(sourceKeys) + heads * time);
  const workPerRow = 4 * (24 * width + 6 * heads * Math.max(meanOf(source), time));
  const rowsWithin = (bytesPerRow: number): number => Math.min(MOST_ROWS, pool.memory / 2 / bytesPerRow);
  return {
    /** How many points one forward pass takes. */
    points: rowsWithin(savedPerRow) / (encoderRows + time),
    /** The bytes that it saves for each. */
    savedByPoint: (savedPerRow / 2) * (encoderRows + time),
    /** The rows that a backward pass computes for a target at one point. */
    rowsOf: ({ rows }: Target): number => encoderRows + rows,
    fits: (targets: readonly Target[], points: number): boolean =>
      points * targets.length * (encoderRows + targets[0].rows) <= rowsWithin(workPerRow) &&
      points * paddingOf(targets.map(({ rows }) => rows)) <= ROWS_PER_CALL,
  };
}
