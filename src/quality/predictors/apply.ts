// A predictor's work on one record.

import { option, SumscopeError } from "../../errors.ts";
import { firstOfEach, type Warn } from "../../observer.ts";
import { numberAt } from "../../records/fields.ts";
import { type InputRecord, priorReferencesOf, referencesOf, summaryOf } from "../../records/record.ts";
import { predict } from "../../stats/regression/problem.ts";
import { cleanRecord, withoutMarkdown } from "../cleaning.ts";
import {
  CONTENT_FEATURES,
  createFeaturizer,
  type Features,
  type Featurizer,
  NOUVEAU_FEATURES,
  TEXT_FEATURES,
} from "../features.ts";
import { losesMostLetters, readsOnlyAscii } from "../rouge/pitfalls.ts";
import type { Predictor, Range } from "./predictor.ts";

export const readsSource = ({ formatVersion }: Predictor): boolean => formatVersion > 1;

/** `measured` has the features that the record's texts and fields do not give. `label` names the record in warnings. */
export type Predict = (record: InputRecord, label: string, measured: Features) => number | null;

/** Shares of a range. A model's features differ a little from one run to the next, with the batches that they are in. */
const [JUST_OUTSIDE, FAR_OUTSIDE] = [0.002, 0.25];

/** A linear model goes on in a straight line where no data were. Unless it `extrapolates`, it gives no number there. */
export function applyPredictor(name: string, predictor: Predictor, warn: Warn, extrapolates: boolean): Predict {
  const { settings, weights, targets, ranges } = predictor;
  const names = Object.keys(weights);
  const featurize = createFeaturizer(settings);
  const dropsLetters = readsOnlyAscii(settings) && names.some((each) => TEXT_FEATURES.includes(each));
  const warnOnce = firstOfEach(warn);

  /** What sets a summary apart from those of the fit, by kind. */
  function misfitOf(record: InputRecord, values: number[]): [kind: string, reason: string] | undefined {
    if (dropsLetters && losesMostLetters(summaryOf(record)))
      return ["letters", `the predictor ${name} reads only the letters A to Z.`];
    const outside = (margin: number): string[] =>
      names.filter((each, i) => weights[each] !== 0 && isOutside(values[i], ranges?.features[each], margin));
    const [odd] = outside(extrapolates ? JUST_OUTSIDE : FAR_OUTSIDE);
    if (!ranges || odd === undefined) return undefined;
    // Several features follow the number of sentences, which is the plainest reason to give.
    const feature = outside(JUST_OUTSIDE).includes("Lsl") ? "Lsl" : odd;
    const value = values[names.indexOf(feature)];
    const gloss = feature === "Lsl" ? `, for ${Math.round(2 ** -value)} sentences` : "";
    const range = `outside the range that the predictor ${name} was fitted on (${shown(ranges.features[feature])})`;
    return [extrapolates ? "range" : feature, `${feature} is ${short(value)}${gloss}, ${range}.`];
  }

  return (record, label, measured) => {
    const cleaned = withoutMarkdown(cleanRecord(record, settings), settings);
    const values = featureValues(cleaned, names, featurize, measured).map((value, i) => {
      if (value !== undefined) return value;
      const how = names[i].startsWith("scores.") ? `, or name its metric in ${option("metrics")}` : "";
      throw new SumscopeError(`The predictor needs a number in the field "${names[i]}". Add it to the record${how}.`);
    });
    const [kind, reason] = misfitOf(cleaned, values) ?? [];
    if (kind) {
      const outcome = extrapolates
        ? "Predictions for such summaries may be far off"
        : "Such summaries get no prediction";
      warnOnce(`${label}: ${reason} ${outcome}. Fit a predictor to texts like yours.`, kind);
      if (!extrapolates) return null;
    }
    const prediction = predict(predictor, values);
    if (ranges && isOutside(prediction, ranges.target, JUST_OUTSIDE)) {
      warnOnce(
        `${label}: the predictor ${name} gives ${short(prediction)}, outside the range of ${targets[0]} that it was ` +
          `fitted on (${shown(ranges.target)}). Predictions are not clipped: use them to rank, not as ratings.`,
        "target",
      );
    }
    return prediction;
  };
}

const isOutside = (value: number, range: Range | undefined, margin: number): boolean =>
  !!range && Math.max(range.min - value, value - range.max) > margin * (range.max - range.min);
const short = (value: number): number => Number(value.toPrecision(3));
const shown = ({ min, max }: Range): string => `${short(min)} to ${short(max)}`;

/** Works out Sumscope's own features from the record's texts, and looks up any name that was not `measured` as a field. */
export function featureValues(
  record: InputRecord,
  names: string[],
  featurize: Featurizer,
  measured: Features = {},
  readNumber: (record: InputRecord, path: string) => number | undefined = numberAt,
): (number | undefined)[] {
  const needs = (kind: string[]): boolean => names.some((name) => kind.includes(name));
  const fromText = needs(TEXT_FEATURES)
    ? featurize(
        summaryOf(record),
        needs(CONTENT_FEATURES) ? referencesOf(record) : undefined,
        needs(NOUVEAU_FEATURES) ? priorReferencesOf(record) : undefined,
      )
    : {};
  return names.map((name) => {
    if (TEXT_FEATURES.includes(name)) return fromText[name];
    return Object.hasOwn(measured, name) ? measured[name] : readNumber(record, name);
  });
}
