// People's verdicts and a judge's, as a step after the checker. A run takes every result through it, even one that it
// recalls or that a worker made. So a change of verdicts costs no checking, and no worker learns of the judge.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Coverage, isCovered } from "../coverage/coverage.ts";
import { option, UsageError } from "../errors.ts";
import { type CheckedSummary, isChecked } from "../grounding/grounding.ts";
import type { Finding, Judge, Question } from "../judging/judge.ts";
import { overruleClaims, overruleFacts, type Ruling } from "../judging/overrule.ts";
import { digestOfText, type PersonVerdict, subjectOf, verdictOn } from "../judging/verdicts.ts";
import { firstOfEach, labelled, warnerOf } from "../observer.ts";
import { findKeyFacts, findReferences, type InputRecord } from "../records/record.ts";
import { ANSWERS_FILE, openCache } from "../runs/cache.ts";
import { digestOf, flatten } from "../runs/manifest.ts";
import type { BatchOptions, Job } from "../runs/task.ts";
import { type DRAFTING, JUDGE_DEFAULTS, type JUDGING } from "./common-options.ts";
import type { Given } from "./options.ts";

type Options = Given<typeof JUDGING & typeof DRAFTING> & BatchOptions & { factsFrom?: string };
type Kind = "claims" | "facts";
type Result = CheckedSummary & Coverage & InputRecord;

/** Reads the verdicts and checks the judge's options, before any model loads. It then adds the step to a job. */
export async function judging(
  options: Options,
  kinds: readonly Kind[],
): Promise<<Own extends object>(job: Job<Own>) => Job<Own>> {
  const { verdicts: path, judgeAbove = JUDGE_DEFAULTS.above } = options;
  const people = path === undefined ? undefined : await (await import("../judging/files.ts")).readVerdicts(path);
  const judge = await judgeOf(options);
  const supply = kinds.includes("facts") ? await factSupplier(judge, options) : undefined;

  async function revise<Own extends object>(given: Own, label?: string): Promise<Own> {
    const observer = labelled(options, label);
    let result = given as Own & Result;
    const { source, summary } = result;

    async function ruling(on: PersonVerdict, risk: number, question: Question): Promise<Ruling | undefined> {
      const verdict = people?.get(subjectOf(on))?.verdict;
      if (verdict) return { judgedBy: "person", verdict };
      return judge && (judgeAbove === 0 || risk > judgeAbove) ? judge.rule(question, observer) : undefined;
    }
    if (kinds.includes("claims") && isChecked(result)) {
      result = await overruleClaims(result, (claim) => {
        const question = { source, summary, claim: summary.slice(claim.start, claim.end), near: claim.evidence };
        return ruling(verdictOn(result, claim), claim.risk, question);
      });
    }
    if (kinds.includes("facts") && isCovered(result)) {
      result = await overruleFacts(result, (fact) =>
        ruling(verdictOn(result, fact), 1 - fact.presence, { summary, fact: fact.text }),
      );
    }
    return result;
  }

  const asked = judge && { judge: options.judgeModel, judgeAbove };
  const verdicts = people && [...people.values()];
  return (job) => {
    const named = flatten({ ...asked, verdicts: verdicts && digestOf(verdicts) });
    const signature = job.description.signature.replace(/\|[^|]*$/, (last) => ["", ...named].join("|") + last);
    const description = { ...job.description, signature, judging: (asked || verdicts) && { ...asked, verdicts } };
    return { ...job, description, supply, revise };
  };
}

async function judgeOf(options: Options): Promise<Judge | undefined> {
  const { judge: url, judgeModel: model, judgeTimeout: seconds = JUDGE_DEFAULTS.seconds, out, signal } = options;
  if (url === undefined || model === undefined) {
    const stray = (["judge", "judgeModel", "judgeAbove", "judgeTimeout"] as const).find(
      (name) => options[name] !== undefined,
    );
    if (stray) throw new UsageError(`${option(stray)} needs ${option(url === undefined ? "judge" : "judgeModel")}.`);
    return undefined;
  }
  const { openJudge } = await import("../judging/judge.ts");
  const answers = out === undefined ? undefined : await openCache<Finding>(join(out, ANSWERS_FILE), warnerOf(options));
  return openJudge({ url, model, seconds, signal }, answers);
}

/** Gives a record that has neither key facts nor references those that were drafted for its source. */
async function factSupplier(judge: Judge | undefined, options: Options): Promise<Job<object>["supply"]> {
  const { out, shard, factsFrom } = options;
  const path = options.draftedFacts ?? (out && !shard ? join(out, "key-facts.jsonl") : undefined);
  if (factsFrom !== undefined || (!path && !judge)) return undefined;
  if (!judge && options.draftedFacts !== undefined && !existsSync(options.draftedFacts))
    throw new UsageError(`There is no ${path}. Check the path, or add ${option("judge")} to have it drafted.`);
  const { addDraftedFacts, readDraftedFacts } = await import("../judging/files.ts");
  let drafts = path ? await readDraftedFacts(path) : new Map<string, string[]>();
  const noteOnce = firstOfEach(options.onNote);

  return async (record) => {
    const { id, source } = record;
    if (!source || findKeyFacts(record) || findReferences(record)?.some((text) => text.trim())) return {};
    const sourceDigest = digestOfText(source);
    if (judge && !drafts.has(sourceDigest)) {
      const advice = `Name a file for them with ${option("draftedFacts")}.`;
      if (shard && !path) throw new UsageError(`Each shard would draft key facts of its own. ${advice}`);
      noteOnce(path ? `Drafting key facts into ${path}.` : `No key facts are drafted. ${advice}`);
      if (!path) return {};
      addDraftedFacts(path, { id, sourceDigest, keyFacts: await judge.draft(source) });
      drafts = await readDraftedFacts(path);
    }
    return { keyFacts: drafts.get(sourceDigest) ?? record.keyFacts };
  };
}
