// Turns judged records into the features and targets that `fit` works on.
import { option } from "../../errors.ts";
import type { Warn } from "../../observer.ts";
import { cleanRecord, withoutMarkdown } from "../../quality/cleaning.ts";
import { createFeaturizer, type Features, TEXT_FEATURES } from "../../quality/features.ts";
import { featureValues } from "../../quality/predictors/apply.ts";
import type { Judged } from "../../quality/predictors/methods.ts";
import type { Predictor } from "../../quality/predictors/predictor.ts";
import { watchForPitfalls } from "../../quality/rouge/pitfalls.ts";
import { createRouge, ownReference } from "../../quality/rouge/rouge.ts";
import type { RougeSettings } from "../../quality/rouge/settings.ts";
import { cellsOf, mapRecords, placeOf } from "../../records/all-records.ts";
import { humanScore, numberReader } from "../../records/fields.ts";
import { findLabel, findReferences, type InputRecord, labelOf } from "../../records/record.ts";
import { groupBy } from "../../stats/describe.ts";
import { kindOf, type Plan } from "./plan.ts";

export interface Example extends Judged {
  rouge2?: number;
}

/** The features of each record that need its source or a metric, and what they were worked out with. */
export interface Measurements extends Pick<Predictor, "model" | "risk" | "metrics"> {
  of(record: InputRecord): Features | undefined;
}

export function toExamples(
  all: readonly InputRecord[],
  plan: Plan,
  settings: RougeSettings,
  warn: Warn,
  measurements?: Measurements,
): Example[] {
  const ofKind = all.filter((record) => kindOf(record) === plan.kind);
  const records = settings.jackknife ? ofKind : withoutHumanSummarizers(ofKind, warn);
  const cells = cellsOf(records, (record) => ({ system: labelOf(record, "system"), topic: labelOf(record, "topic") }));
  const names = plan.recipe.features;
  const featurize = createFeaturizer(settings);
  const rouge = createRouge(["rouge2"], settings);
  const watch = watchForPitfalls(settings, { seesSentences: names.includes("RL") }, warn);
  const readNumber = numberReader(records);
  const readsText = names.some((name) => TEXT_FEATURES.includes(name));

  const rows = mapRecords(records, (record) => {
    const cleaned = withoutMarkdown(cleanRecord(record, settings), settings);
    const [summary, references] = [cleaned.summary, findReferences(cleaned)];
    const hasTexts = summary !== undefined && references !== undefined;
    if (hasTexts && readsText) watch([summary, ...references], placeOf(record, records));
    return {
      features: featureValues(cleaned, names, featurize, measurements?.of(record), readNumber),
      targets: plan.targets.map((name) => humanScore(record, name)),
      rouge2: hasTexts ? rouge(summary, references).rouge2.recall : readNumber(record, "scores.rouge2.recall"),
    };
  });

  const needed = [...names, ...plan.targets.map((name) => `human.${name}`)];
  const gaps = rows.map(({ features, targets }) => needed[[...features, ...targets].indexOf(undefined)]);
  for (const [field, indices] of groupBy(gaps.keys(), (i) => gaps[i])) {
    if (field === undefined) continue;
    const first = placeOf(records[indices[0]], records);
    warn(`${indices.length} record(s) have no "${field}" and are left out. The first is ${first}.`);
  }
  return rows.flatMap((row, i) => (gaps[i] === undefined ? [{ ...cells[i], ...row } as Example] : []));
}

/** A human summarizer is a system whose every summary is one of the references. */
function withoutHumanSummarizers(records: InputRecord[], warn: Warn): InputRecord[] {
  const isReference = (record: InputRecord): boolean =>
    ownReference(record.summary ?? "", findReferences(record) ?? []) >= 0;
  const people = [...groupBy(records, (record) => findLabel(record, "system"))]
    .filter(([, own]) => own.every(isReference))
    .map(([system]) => system);
  if (people.length > 0)
    warn(`The human summarizers ${people.join(", ")} are left out. Add ${option("allPeers")} to keep them.`);
  return records.filter((record) => !people.includes(findLabel(record, "system")));
}
