// Enters a run's results and failures in a scoresheet, and finds which of them are of one source.
import { hash } from "node:crypto";
import { type FactsFrom, isCovered, lengthOf } from "../../coverage/coverage.ts";
import { option, UsageError } from "../../errors.ts";
import { isChecked, isGrounded, roundedRisk } from "../../grounding/grounding.ts";
import type { Warn } from "../../observer.ts";
import { findKeyFacts, findLabel, findReferences, type InputRecord, plainLabel } from "../../records/record.ts";
import type { Figures, Measure, Row, Scoresheet } from "../../report/review/scoresheet.ts";
import { type Standings, standingsOf } from "../../report/review/standings.ts";
import { isReviewed } from "../../report/reviews.ts";
import { outcomesOf, type Run } from "../../runs/open-run.ts";
import type { RunError } from "../../runs/task.ts";

const UNNAMED = "(no system)";

const COVERAGES: Record<FactsFrom, Measure> = {
  keyFacts: "coverage",
  references: "referenceCoverage",
  source: "sourceCoverage",
};

type Failure = Pick<RunError, "id" | "system" | "topic">;

export interface SheetKeeper {
  /** Systems keep the order in which they come, so enter both kinds in the input's order. */
  enter(result: InputRecord): Row;
  enterFailure(failure: Failure): void;
  /** Call it after the last record. The results' rows come first, in their order. */
  sheet(): Scoresheet;
}

export function sheetKeeper(): SheetKeeper {
  const sheet: Scoresheet = { systems: [], sources: [], rows: [] };
  const [systems, sources, sourcesById] = [0, 1, 2].map(() => new Map<string, number>());
  const failures: Failure[] = [];

  function systemOf({ system }: Failure): number {
    const name = system === undefined || system === null ? UNNAMED : plainLabel(system);
    if (!systems.has(name)) systems.set(name, sheet.systems.push(name) - 1);
    return systems.get(name) as number;
  }

  function sourceOf(key: string, { id, topic }: Failure): number {
    const label = String(topic ?? id ?? `#${sources.size + 1}`);
    if (!sources.has(key)) sources.set(key, sheet.sources.push(label) - 1);
    if (id !== undefined && id !== null) sourcesById.set(String(id), sources.get(key) as number);
    return sources.get(key) as number;
  }

  /** A failure has no texts. Where neither its topic nor its id tells its source, it is one that its system lacks. */
  function placeFailures(): void {
    const named = failures.splice(0).filter(({ system }) => system !== undefined || systems.has(UNNAMED));
    const filled = new Set(sheet.rows.map(({ system, source }) => `${system} ${source}`));
    for (const failure of named) {
      const [system, topic] = [systemOf(failure), findLabel(failure, "topic")];
      let source = topic === undefined ? sourcesById.get(String(failure.id)) : sourceOf(topic, failure);
      source ??= sheet.sources.findIndex((_, each) => !filled.has(`${system} ${each}`));
      if (source < 0) source = sourceOf(`\0${sources.size}`, failure);
      filled.add(`${system} ${source}`);
      sheet.rows.push({ system, source });
    }
  }

  return {
    enter(result) {
      const row = { system: systemOf(result), source: sourceOf(keyOf(result), result), figures: figuresOf(result) };
      sheet.rows.push(row);
      return row;
    },
    enterFailure(failure) {
      if (failure.system !== undefined) systemOf(failure);
      failures.push(failure);
    },
    sheet() {
      placeFailures();
      return sheet;
    },
  };
}

/** Ids may only number the rows of each file, so the text itself is the safer sign of one source. */
function keyOf(result: InputRecord): string {
  const texts = result.source ?? findKeyFacts(result) ?? findReferences(result) ?? result.id;
  return (result.topic !== null && findLabel(result, "topic")) || hash("sha1", plainLabel(String(texts)), "base64");
}

/** A table gives a blank cell where a source has no reference. */
export const hasReferences = (record: InputRecord): boolean =>
  findReferences(record)?.some((text) => text.trim()) ?? false;

function figuresOf(result: InputRecord): Figures {
  const length = lengthOf(String(result.summary));
  const figures: Figures = { length };
  if (isCovered(result)) figures[COVERAGES[result.factsFrom]] = length > 0 ? result.coverage : 0;
  if (isReviewed(result)) {
    const rouge = hasReferences(result) ? result.scores?.rouge1?.recall : undefined;
    const copying = length > 0 ? result.copying : undefined;
    return { ...figures, support: roundedRisk(1 - result.risk), rouge, copying };
  }
  if (isGrounded(result)) figures[isChecked(result) ? "support" : "likelihoodSupport"] = roundedRisk(1 - result.risk);
  return figures;
}

export async function sheetOfRun(run: Parameters<typeof outcomesOf>[0]): Promise<Scoresheet> {
  const keeper = sheetKeeper();
  for await (const outcome of outcomesOf(run)) {
    if (outcome.result) keeper.enter(outcome.result as InputRecord);
    else keeper.enterFailure(outcome);
  }
  return keeper.sheet();
}

/** The index of the system of this name, or else of the first. */
export function baselineIn(systems: readonly string[], name?: string): number {
  const index = name === undefined ? 0 : systems.indexOf(plainLabel(name));
  if (index >= 0) return index;
  throw new UsageError(`There is no system named "${name}". Give ${option("baseline")} one of: ${systems.join(", ")}.`);
}

export const standingsIn = (sheet: Scoresheet, baseline?: string): Standings =>
  standingsOf(sheet, baselineIn(sheet.systems, baseline));

/** A shard keeps only the baseline's name, for `merge`. */
export async function saveStandings(run: Run, baseline: string | undefined, warn: Warn): Promise<void> {
  if (isShard(run.manifest)) return run.saveAnalysis("corpus", { baseline }, warn);
  run.saveAnalysis("corpus", standingsIn(await sheetOfRun(run), baseline), warn);
}

export const isShard = ({ shard }: Pick<Run["manifest"], "shard">): boolean => (shard?.count ?? 1) > 1;
