import { type Coverage, coverageOf, type Fact, type FactsFrom, PRESENT } from "../../coverage/coverage.ts";
import { givenFacts, referenceFacts, sourceFacts, type WeightedFact } from "../../coverage/facts.ts";
import { IN_PART, presenceOf } from "../../coverage/presence.ts";
import { factReader } from "../../coverage/signs.ts";
import { type Checker, checkLanguage } from "../../entailment/checker.ts";
import { SumscopeError } from "../../errors.ts";
import { type Observer, startTask } from "../../observer.ts";
import type { OffsetOptions } from "../../records/offsets.ts";
import { type InputRecord, summaryOf } from "../../records/record.ts";
import { describeRun, type ModelIdentity, type RunDescription } from "../../runs/manifest.ts";
import type { DRAFTING, JUDGING } from "../common-options.ts";
import { type Given, settingsOf } from "../options.ts";
import { FACT_OPTIONS, factTextsOf } from "./fact-texts.ts";

export interface CoverOptions
  extends Given<typeof FACT_OPTIONS & typeof JUDGING & typeof DRAFTING>,
    OffsetOptions,
    Observer {}

const MAKERS: Record<FactsFrom, (texts: string[]) => WeightedFact[] | Promise<WeightedFact[]>> = {
  keyFacts: givenFacts,
  references: referenceFacts,
  source: ([source]) => sourceFacts(source),
};

const rounded = (share: number): number => Number(share.toFixed(4));

/** Makes the facts once for all the summaries of one source that come in a row. */
export function createCoverer(
  checker: Checker,
  options: Pick<CoverOptions, "factsFrom">,
): (record: InputRecord, observer: Observer) => Promise<Coverage> {
  const read = factReader(checker);
  let last: { key: string; facts: WeightedFact[] } | undefined;

  return async (record, observer) => {
    const summary = summaryOf(record);
    const { factsFrom, texts } = factTextsOf(record, options);
    checkLanguage(checker, summary, texts.join("\n"));
    const key = JSON.stringify([factsFrom, texts]);
    const made = last?.key === key ? last.facts : await MAKERS[factsFrom](texts);
    last = { key, facts: made };
    if (made.length === 0) {
      throw new SumscopeError(`No fact was found in the ${factsFrom}. Give "keyFacts", a list of short sentences.`);
    }
    const statements = made.map(({ text }) => text);
    const signs = await read(summary, statements, startTask(observer, "checking facts"));
    const facts = made.map((fact, i): Fact => {
      const presence = rounded(presenceOf(signs[i]));
      return { ...fact, presence, evidence: presence >= PRESENT ? signs[i].closest : [], judgedBy: "checker" };
    });
    return { coverage: coverageOf(facts), factsFrom, facts };
  };
}

export function describeCovering(checker: ModelIdentity, options: CoverOptions = {}): RunDescription {
  const settings = { ...settingsOf(FACT_OPTIONS, options), presence: Object.values(IN_PART) };
  return describeRun("cover", { checker }, settings);
}
