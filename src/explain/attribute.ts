// Stage two, by token: runs the attribution methods, over the whole source or within a decision's best sentences.

import type { MethodSettings, Task } from "../attribution/method.ts";
import type { MethodName } from "../attribution/methods.ts";
import type { Objective } from "../models/capabilities.ts";
import { announce } from "../models/estimate.ts";
import { type Frame, reframe } from "../models/frame.ts";
import { type Observer, startTask } from "../observer.ts";
import { groupBy, sum, sumOver, topIndices } from "../stats/describe.ts";
import { seededRandom } from "../stats/random.ts";
import type { Attributed } from "./explanation.ts";
import { isFusion } from "./modes.ts";
import { type Preset, positionsBySentence } from "./preset.ts";
import type { AblatedSummary, Probe } from "./probing.ts";

export interface AttributionSettings extends MethodSettings {
  methods: readonly MethodName[];
  seed: number;
}

export type Subject = Omit<AblatedSummary, "ablations">;

export interface Target {
  objective: Objective;
  /** The sentences to attribute within, in the order that the model reads them. By default, the whole source. */
  within?: readonly number[];
  /** Filled in as the methods run. */
  result: Attributed;
}

/** One method's work on the targets that share an input. */
interface Job {
  task: Task;
  targets: Target[];
  /** The place in the whole input of each token of the task's. */
  positions: number[];
}

type Plan = { name: MethodName; jobs: Job[]; operations: number }[];

/** The first stage of two-stage attribution: a decision's fused pair, or else its two best sentences. */
export function bestSentences(probe: Probe, { ranksSentences }: Pick<Preset, "ranksSentences">): number[] {
  const { sentenceP: probes, bestPair } = probe;
  const pairWins = bestPair && (ranksSentences ? bestPair.p >= Math.max(...probes) : isFusion(bestPair.p, probes));
  if (pairWins) return bestPair.sentences;
  const best = topIndices(probes, 2);
  return ranksSentences ? best : best.sort((a, b) => a - b);
}

export function planAttribution(subject: Subject, targets: readonly Target[], settings: AttributionSettings): Plan {
  const { model, preset, document, summary } = subject;
  // The source enters the seed, so that a record's scores do not depend on its place in a file.
  const random = seededRandom(document.frame.ids.reduce((hash, id) => Math.imul(hash, 31) + id, settings.seed) >>> 0);
  return settings.methods.map((name) => {
    const method = preset.methods[name];
    const own = targets.filter(({ objective }) => method.contrastive || objective.every(({ weight }) => weight >= 0));
    const jobs = [...groupBy(own, ({ within }) => `${within}`).values()].map((group) => {
      const { frame, positions } = narrowed(subject, group[0].within);
      const objectives = group.map(({ objective }) => objective);
      return { task: { ...settings, model, frame, summary, objectives, random }, targets: group, positions };
    });
    const counts = jobs.map(({ task }) =>
      model.operationsOf({ ...method.work(task), sourceLength: task.frame.ids.length }),
    );
    return { name, jobs, operations: sum(counts) };
  });
}

/** Fills in the targets' results. */
export async function attribute(
  subject: Subject,
  all: Target[],
  settings: AttributionSettings,
  observer: Observer,
): Promise<void> {
  const { model, preset, document } = subject;
  const plan = planAttribution(subject, all, settings);
  await announce(model, "Attribution", sum(plan.map(({ operations }) => operations)), observer);
  const sentences = positionsBySentence(document);
  for (const { name, jobs } of plan) {
    const progress = startTask(observer, name);
    for (const [done, { task, targets, positions }] of jobs.entries()) {
      const attributions = await preset.methods[name].attribute(task, (share) =>
        progress((done + share) / jobs.length),
      );
      for (const [i, { result }] of targets.entries()) {
        const { scores, completeness } = attributions[i];
        const whole = Array<number>(document.frame.ids.length).fill(0);
        for (const [at, position] of positions.entries()) whole[position] = rounded(scores[at]);
        result.attribution = { ...result.attribution, [name]: whole };
        result.sentenceAttribution = {
          ...result.sentenceAttribution,
          [name]: sentenceScores(whole, sentences).map(rounded),
        };
        if (completeness) result.completeness = completeness;
      }
    }
  }
}

export function sentenceScores(scores: ArrayLike<number>, sentences: readonly (readonly number[])[]): number[] {
  return sentences.map((own) => sumOver(own, (position) => Math.abs(scores[position]) / own.length));
}

/** The digits that a 32-bit float has. More would only double the size of the output. */
export function rounded(score: number): number {
  return Number(score.toPrecision(7));
}

/** The input that attribution sees, and the place in the whole input of each of its tokens. */
function narrowed({ preset, document }: Subject, within?: readonly number[]): { frame: Frame; positions: number[] } {
  const { ids, offsets, content } = document.frame;
  if (!within) {
    const frame = preset.shorten(document.frame);
    return { frame, positions: [...frame.ids.keys()] };
  }
  const sentences = positionsBySentence(document);
  const isBlank = (position: number): boolean => offsets[position]?.start === offsets[position]?.end;
  // The released code joins the two sentences with nothing between them.
  const chosen = within
    .flatMap((i) => sentences[i])
    .filter((position) => !(preset.ranksSentences && isBlank(position)));
  const tokens = chosen.map((position) => ({ start: 0, end: 0, ...offsets[position], id: ids[position] }));
  return {
    frame: reframe(document.frame, tokens, false),
    positions: [...ids.keys()].toSpliced(content.start, content.end - content.start, ...chosen),
  };
}
