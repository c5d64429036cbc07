// The training loop. Every random draw depends only on the seed and the step, so a resumed run is the same run.

import { option, SumscopeError } from "../errors.ts";
import { type Random, seededRandom } from "../stats/random.ts";
import type { HistoryPoint, Losses, Position, TrainingHistory } from "./history.ts";
import type { Learner, Pair } from "./learner.ts";
import { type ModelFolder, saveTraining, type TrainingState } from "./model-folder.ts";
import type { Optimizer } from "./optimizer.ts";

const STEPS_PER_POINT = 50;
/** Besides the end of each epoch. */
const STEPS_PER_VALIDATION = 2000;
const SAVE_EVERY_MS = 60_000;

export interface Plan {
  epochs: number;
  /** Validations without a new best, after which training stops. */
  patience: number;
  batchSize: number;
  learningRate: number;
  seed: number;
}

export interface Session {
  learner: Learner;
  optimizer: Optimizer;
  plan: Plan;
  folder: ModelFolder;
  /** Training changes it. */
  state: TrainingState;
  train: readonly Pair[];
  valid: readonly Pair[];
  /** Asked after each step. */
  shouldPause(): boolean;
  onStep(position: Position, steps: number): void;
  onValidation(point: HistoryPoint): void;
}

export function freshState(optimizer: Optimizer, { seed }: Plan): TrainingState {
  const position = { step: 0, pairs: 0, recent: { pairs: 0, losses: {} }, best: undefined, points: [] };
  return { ...optimizer.start(randomFor(seed, 0)), position };
}

/** The rate is halved in each of the last 6 of 15 epochs, and in the same shares of a run of any other length. */
export function scheduledRate(rate: number, share: number): number {
  return rate * 0.5 ** Math.max(0, Math.floor(15 * share) - 8);
}

/** Trains until the plan ends, validation stalls, or it is asked to pause. */
export async function runTraining(session: Session): Promise<TrainingHistory> {
  const { learner, optimizer, plan, state, train } = session;
  const { position } = state;
  const batchesIn = (epoch: number): Pair[][] => learner.batches(train, randomFor(plan.seed, -1 - epoch));
  const perEpoch = batchesIn(0).length;
  const steps = plan.epochs * perEpoch;
  let batches = batchesIn(Math.floor(position.step / perEpoch));
  let savedAt = performance.now();

  function ending(): TrainingHistory["status"] | undefined {
    if (position.step >= steps) return "finished";
    return (position.best?.since ?? 0) >= plan.patience ? "stopped early" : undefined;
  }

  async function save(status: TrainingHistory["status"], latestIsBest = false): Promise<TrainingHistory> {
    // Weights can be finite and still overflow, which would otherwise show only after they had been saved.
    await meanLosses(session, batches[0]);
    const best = latestIsBest ? undefined : state.best;
    const savedStep = (best && position.best?.step) ?? position.step;
    const history: TrainingHistory = { formatVersion: 1, status, savedStep, points: position.points };
    saveTraining(session.folder, state, best ?? state.weights, history);
    savedAt = performance.now();
    return history;
  }

  // A folder that cannot be written should fail now, not after a minute's work.
  if (position.step === 0) await save("paused");
  while (!ending()) {
    const batch = batches[position.step % perEpoch];
    const learningRate = scheduledRate(plan.learningRate, position.step / steps);
    const step = position.step + 1;
    const feeds = await learner.feeds(batch, randomFor(plan.seed, step));
    const update = await optimizer.update(state, feeds, { step, learningRate, batchSize: plan.batchSize });
    checkFinite(sumOf(update.losses) + update.norm, step);
    Object.assign(state, update.state);
    position.step = step;
    position.pairs += batch.length;
    position.recent = {
      pairs: position.recent.pairs + batch.length,
      losses: added(position.recent.losses, update.losses),
    };
    session.onStep(position, steps);

    const epochEnds = step % perEpoch === 0;
    if (epochEnds || step % STEPS_PER_POINT === 0) {
      const point = { step, pairs: position.pairs, epoch: step / perEpoch, learningRate };
      await addPoint(session, point, epochEnds || step % STEPS_PER_VALIDATION === 0);
    }
    if (epochEnds) batches = batchesIn(step / perEpoch);
    if (!ending() && session.shouldPause()) {
      // The latest weights get their chance to be the saved model, without changing the course of the run.
      const { best } = position;
      return save("paused", best && sumOf(await meanLosses(session, session.valid)) < best.loss);
    }
    if (performance.now() - savedAt > SAVE_EVERY_MS) await save("paused");
  }
  return save(ending() ?? "finished");
}

async function addPoint(session: Session, place: Omit<HistoryPoint, "train">, validate: boolean): Promise<void> {
  const { position, weights } = session.state;
  const point: HistoryPoint = { ...place, train: perPair(position.recent.losses, position.recent.pairs) };
  position.points.push(point);
  position.recent = { pairs: 0, losses: {} };
  if (!validate || session.valid.length === 0) return;
  point.valid = await meanLosses(session, session.valid);
  const loss = sumOf(point.valid);
  if (position.best && loss >= position.best.loss) position.best.since++;
  else {
    position.best = { step: point.step, loss, since: 0 };
    session.state.best = weights;
  }
  session.onValidation(point);
}

async function meanLosses({ learner, optimizer, state }: Session, pairs: readonly Pair[]): Promise<Losses> {
  let sums: Losses = {};
  for (const batch of learner.batches(pairs))
    sums = added(sums, await optimizer.score(state.weights, await learner.feeds(batch)));
  checkFinite(sumOf(sums), state.position.step);
  return perPair(sums, pairs.length);
}

function checkFinite(loss: number, step: number): void {
  if (Number.isFinite(loss)) return;
  throw new SumscopeError(
    `The loss is not finite at step ${step}, so training has stopped. The last good checkpoint is kept. ` +
      `Run the command again with a lower ${option("learningRate")}.`,
  );
}

export function sumOf({ target = 0, source = 0 }: Losses): number {
  return target + source;
}

function added(sums: Losses, losses: Losses): Losses {
  return Object.fromEntries(Object.entries(losses).map(([name, x]) => [name, x + (sums[name as keyof Losses] ?? 0)]));
}

function perPair(sums: Losses, pairs: number): Losses {
  return Object.fromEntries(Object.entries(sums).map(([name, sum]) => [name, sum / pairs]));
}

/** One of a seed's streams: 0 for the first weights, a step's number for its dropout, and below 0 for the epochs. */
function randomFor(seed: number, stream: number): Random {
  return seededRandom((Math.floor(2 ** 32 * seededRandom(seed)()) + stream) >>> 0);
}
