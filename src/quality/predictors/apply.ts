// A predictor's work on one record.

import { option, SumscopeError } from "../../errors.ts";
import type { Warn } from "../../observer.ts";
import { numberAt, priorReferencesOf, referencesOf, summaryOf } from "../../records/fields.ts";
import type { InputRecord } from "../../records/record.ts";
import { cleanRecord } from "../cleaning.ts";
import {
  CONTENT_FEATURES,
  createFeaturizer,
  type Features,
  type Featurizer,
  NOUVEAU_FEATURES,
  TEXT_FEATURES,
} from "../features.ts";
import { losesMostLetters } from "../rouge/pitfalls.ts";
import type { Predictor, Range } from "./predictor.ts";

export const readsSource = ({ formatVersion }: Predictor): boolean => formatVersion > 1;

/** `measured` has the features that the record's texts and fields do not give. `label` names the record in warnings. */
export type Predict = (record: InputRecord, label: string, measured: Features) => number;

export function applyPredictor(name: string, predictor: Predictor, warn: Warn): Predict {
  const { settings, intercept, weights } = predictor;
  const names = Object.keys(weights);
  const featurize = createFeaturizer(settings);
  const watchRanges = watchForExtrapolation(name, predictor, warn);
  let watchLetters = settings.profile !== "unicode" && names.some((each) => TEXT_FEATURES.includes(each));
  return (record, label, measured) => {
    if (watchLetters && losesMostLetters(summaryOf(record))) {
      watchLetters = false;
      warn(
        `The predictor ${name} reads only the letters A to Z. ` +
          `For this text, fit one with ${option("profile", "unicode")}.`,
      );
    }
    const values = featureValues(cleanRecord(record, settings), names, featurize, measured).map((value, i) => {
      if (value !== undefined) return value;
      const how = names[i].startsWith("scores.") ? `, or name its metric in ${option("metrics")}` : "";
      throw new SumscopeError(`The predictor needs a number in the field "${names[i]}". Add it to the record${how}.`);
    });
    const prediction = values.reduce((total, value, i) => total + weights[names[i]] * value, intercept);
    watchRanges(values, prediction, label);
    return prediction;
  };
}

/** A share of a range. A model's features differ a little from one run to the next, with the batches that they are in. */
const MARGIN = 0.002;

/** A linear model goes on in a straight line where no data were. Each kind of warning is given once. */
function watchForExtrapolation(
  name: string,
  { weights, targets, ranges }: Predictor,
  warn: Warn,
): (values: number[], prediction: number, label: string) => void {
  const names = Object.keys(weights);
  const isOutside = (value: number, range?: Range): boolean =>
    !!range && Math.max(range.min - value, value - range.max) > MARGIN * (range.max - range.min);
  const short = (value: number): number => Number(value.toPrecision(3));
  const shown = ({ min, max }: Range): string => `${short(min)} to ${short(max)}`;
  let [features, target] = [ranges?.features, ranges?.target];
  return (values, prediction, label) => {
    const odd = names.findIndex((each, i) => weights[each] !== 0 && isOutside(values[i], features?.[each]));
    if (features && odd >= 0) {
      warn(
        `${label}: ${names[odd]} is ${short(values[odd])}, outside the range that the predictor ${name} was fitted on ` +
          `(${shown(features[names[odd]])}). Predictions for such summaries may be far off.`,
      );
      features = undefined;
    }
    if (target && isOutside(prediction, target)) {
      warn(
        `${label}: the predictor ${name} gives ${short(prediction)}, outside the range of ${targets[0]} that it was ` +
          `fitted on (${shown(target)}). Predictions are not clipped: use them to rank, not as ratings.`,
      );
      target = undefined;
    }
  };
}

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
