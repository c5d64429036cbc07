// The features that need the source, and perhaps a model, for `fit` and `score`.
import { option, UsageError } from "../../errors.ts";
import type { Examined } from "../../grounding/facts.ts";
import { modelFeatures, needsOf } from "../../grounding/model-features.ts";
import { type Passage, readSummary, sourceReader } from "../../grounding/passage.ts";
import { sourceFeatures } from "../../grounding/source-features.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, warn } from "../../observer.ts";
import type { Features } from "../../quality/features.ts";
import { isMeasured, needsModel } from "../../quality/measured-features.ts";
import type { Predictor } from "../../quality/predictors/predictor.ts";
import { summaryOf } from "../../records/fields.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { coefficientsFor, mismatchOf } from "../ground/coefficients.ts";
import { type Examiner, examineAll, prepareExaminer } from "../ground/evidence.ts";

/** Some features, with the language model and the risk weights by which they are to be worked out. */
export interface Order extends Pick<Predictor, "risk"> {
  names: string[];
  lm?: string;
}

/** An order for new features, as opposed to a predictor's. The risk is by the model's ready coefficients. */
export async function orderFor(
  features: readonly string[],
  model: Summarizer | undefined,
  options: Observer & { lm?: string },
): Promise<Order> {
  const names = features.filter(isMeasured);
  const needs = needsOf(names);
  if (needs.lm && options.lm === undefined)
    throw new UsageError(`These features need a language model. Name one with ${option("lm")}.`);
  const lm = needs.lm || names.some((name) => name.startsWith("model.mode")) ? options.lm : undefined;
  if (!model || !needs.risk) return { names, lm };
  const { intercept, weights, model: fitted } = await coefficientsFor(model);
  const mismatch = mismatchOf(fitted, model);
  if (mismatch) warn(options, `The coefficients behind model.risk and model.meanRisk were fitted for ${mismatch}.`);
  return { names, lm, risk: { intercept, weights } };
}

export interface Measurer extends Partial<Pick<Examiner, "models" | "identity">> {
  /** The features of each order. */
  measure(record: InputRecord, observer: Observer): Promise<Features[]>;
  measureAll(records: readonly InputRecord[], observer: Observer): Promise<Features[][]>;
}

/** The models are asked once for all the orders, and only what those need. */
export async function prepareMeasurer(
  orders: readonly Order[],
  model: Summarizer | undefined,
  observer: Observer,
): Promise<Measurer> {
  const names = orders.flatMap((order) => order.names).filter(needsModel);
  if (!model || names.length === 0) return withoutModel(orders);
  const lms = [...new Set(orders.flatMap(({ lm }) => lm ?? []))];
  if (lms.length > 1) {
    throw new UsageError(`One run takes one language model, but this needs ${lms.join(" and ")}. Score in two runs.`);
  }
  const examiner = await prepareExaminer(model, { ...needsOf(names), lm: lms[0] }, observer);
  const fill = (examined: Examined): Promise<Features[]> => {
    const own = fromSource(examined.source, examined.summary, orders);
    return Promise.all(
      orders.map(async (order, i) => ({
        ...own[i],
        ...(await modelFeatures(examined, order.names.filter(needsModel), order)),
      })),
    );
  };
  return {
    models: examiner.models,
    identity: examiner.identity,
    measure: async (record, observer) => fill(await examiner.examine(sourceOf(record), summaryOf(record), observer)),
    measureAll: (records, observer) => examineAll(examiner, records, fill, observer),
  };
}

function withoutModel(orders: readonly Order[]): Measurer {
  const read = sourceReader();
  async function measure(record: InputRecord): Promise<Features[]> {
    const source = await read(sourceOf(record));
    const summary = readSummary(summaryOf(record), source);
    return fromSource(source, summary, orders);
  }
  return {
    measure,
    async measureAll(records) {
      const results: Features[][] = [];
      for (const record of records) results.push(await measure(record));
      return results;
    },
  };
}

function fromSource(source: Passage, summary: Passage, orders: readonly Order[]): Features[] {
  const all = Object.entries(sourceFeatures(source, summary));
  return orders.map(({ names }) => Object.fromEntries(all.filter(([name]) => names.includes(name))));
}
