import { type Coverage, type FactsFrom, isCovered, PRESENT } from "../../coverage/coverage.ts";
import { givenFacts, referenceFacts, sourceFacts, type WeightedFact } from "../../coverage/facts.ts";
import { PRESENCE_WEIGHTS, presenceOf } from "../../coverage/presence.ts";
import { factReader } from "../../coverage/signs.ts";
import { type Checker, languageCaveat } from "../../entailment/checker.ts";
import { SumscopeError } from "../../errors.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import { summaryOf } from "../../records/fields.ts";
import { inOffsets, type OffsetOptions } from "../../records/offsets.ts";
import { type InputRecord, type Joined, type Texts, toRecord, withJoinedTexts } from "../../records/record.ts";
import type { ModelIdentity, RunDescription } from "../../runs/manifest.ts";
import { sum } from "../../stats/describe.ts";
import { describeRun, identityOf } from "../run/signature.ts";
import { factTextsOf } from "./fact-texts.ts";

export interface CoverOptions extends OffsetOptions, Observer {
  /** By default, the first of these that the record has: "keyFacts", "references", "source". */
  factsFrom?: FactsFrom;
}

export type Coverer = (record: InputRecord, observer: Observer) => Promise<Coverage>;

const MAKERS: Record<FactsFrom, (texts: string[]) => WeightedFact[] | Promise<WeightedFact[]>> = {
  keyFacts: givenFacts,
  references: referenceFacts,
  source: ([source]) => sourceFacts(source),
};

const rounded = (share: number): number => Number(share.toFixed(4));

/** Lists the facts that matter, from the record's `keyFacts`, references or source, and which its summary holds. */
export async function cover<Fields extends { summary: Texts }>(
  checker: Checker,
  record: Fields,
  options: CoverOptions = {},
): Promise<Omit<Fields, keyof Coverage> & Joined<Fields> & Coverage> {
  return inOffsets(record, options, async (given) => {
    const covered = await createCoverer(checker, options)(toRecord(given), options);
    return withCoverage(withJoinedTexts(given), covered);
  });
}

/** A user's own field of a result's name is kept under another. An earlier result is not. */
export function withCoverage<Fields extends InputRecord>(record: Fields, covered: Coverage): Fields & Coverage {
  const { coverage, factsFrom, facts }: InputRecord = isCovered(record) ? {} : record;
  const given = Object.entries({ givenCoverage: coverage, givenFactsFrom: factsFrom, givenFacts: facts });
  return { ...record, ...Object.fromEntries(given.filter(([, value]) => value !== undefined)), ...covered };
}

/** Makes the facts once for all the summaries of one source that come in a row. */
export function createCoverer(checker: Checker, options: Pick<CoverOptions, "factsFrom">): Coverer {
  const read = factReader(checker);
  let last: { key: string; facts: WeightedFact[] } | undefined;

  return async (record, observer) => {
    const summary = summaryOf(record);
    const { factsFrom, texts } = factTextsOf(record, options);
    const key = JSON.stringify([factsFrom, texts]);
    const made = last?.key === key ? last.facts : await MAKERS[factsFrom](texts);
    last = { key, facts: made };
    if (made.length === 0) {
      throw new SumscopeError(`No fact was found in the ${factsFrom}. Give "keyFacts", a list of short sentences.`);
    }
    const caveat = languageCaveat(checker, summary, texts.join("\n"));
    if (caveat) warn(observer, caveat);

    const signs = await read(
      summary,
      made.map(({ text }) => text),
      startTask(observer, "checking facts"),
    );
    const facts = made.map((fact, i) => {
      const presence = rounded(presenceOf(signs[i]));
      return { ...fact, presence, evidence: presence >= PRESENT ? signs[i].closest : [] };
    });
    const held = sum(facts.map(({ weight, presence }) => weight * presence));
    return { coverage: held / sum(facts.map(({ weight }) => weight)), factsFrom, facts };
  };
}

export function describeCovering(checker: ModelIdentity, { factsFrom }: CoverOptions = {}): RunDescription {
  const settings = { factsFrom, presence: Object.values(PRESENCE_WEIGHTS) };
  return describeRun("cover", { checker: identityOf(checker) }, settings);
}
