// The files that people edit: their verdicts, and the key facts that a judge has drafted, as JSON Lines with one for
// each source.
import { appendFileSync, existsSync } from "node:fs";
import { z } from "zod";
import { messageOf, SumscopeError, UsageError } from "../errors.ts";
import { tryJson } from "../records/cells.ts";
import { readStored } from "../records/stored.ts";
import { readLines } from "../records/text.ts";
import { type PersonVerdict, subjectOf, VERDICTS_FORMAT, VERDICTS_VERSION } from "./verdicts.ts";

const FILE = {
  name: VERDICTS_FORMAT,
  version: VERDICTS_VERSION,
  schema: z.object({ verdicts: z.array(z.unknown()) }),
  what: "a file of verdicts",
  maker: "a review's page",
};
const VERDICT = z.union([
  z.looseObject({
    claim: z.string(),
    verdict: z.enum(["supported", "unsupported", "contradicted"]),
    sourceDigest: z.string(),
  }),
  z.looseObject({ fact: z.string(), verdict: z.enum(["covered", "omitted"]), summaryDigest: z.string() }),
]);

/** By their subjects. */
export async function readVerdicts(path: string): Promise<Map<string, PersonVerdict>> {
  const file = await readStored(path, FILE);
  const verdicts = new Map<string, PersonVerdict>();
  for (const [i, each] of (file.verdicts as PersonVerdict[]).entries()) {
    if (!VERDICT.safeParse(each).success) {
      throw new SumscopeError(
        `${path}: verdict ${i + 1} needs a "claim" that is supported, unsupported or contradicted, with its ` +
          '"sourceDigest", or a "fact" that is covered or omitted, with its "summaryDigest".',
      );
    }
    if ((verdicts.get(subjectOf(each)) ?? each).verdict !== each.verdict)
      throw new SumscopeError(`${path}: verdict ${i + 1} disagrees with an earlier one. Remove one of the two.`);
    verdicts.set(subjectOf(each), each);
  }
  return verdicts;
}

const LINE = z.object({
  formatVersion: z.literal(1),
  sourceDigest: z.string(),
  keyFacts: z.array(z.string().trim().min(1)).min(1),
});

/** By their source's digest. Shards may draft for one source at once, and all then take the first line. */
export async function readDraftedFacts(path: string): Promise<Map<string, string[]>> {
  const drafts = new Map<string, string[]>();
  for await (const { number, text } of existsSync(path) ? readLines(path) : []) {
    if (!text.trim()) continue;
    const { data } = LINE.safeParse(tryJson(text));
    if (!data) {
      const form = 'JSON with "formatVersion": 1, a "sourceDigest" and a list of "keyFacts"';
      throw new UsageError(`${path}, line ${number} is not ${form}. Mend it, or remove it to have it drafted again.`);
    }
    if (!drafts.has(data.sourceDigest)) drafts.set(data.sourceDigest, data.keyFacts);
  }
  return drafts;
}

export function addDraftedFacts(path: string, draft: { id: unknown; sourceDigest: string; keyFacts: string[] }): void {
  try {
    // An editor may have left the last line open.
    appendFileSync(path, `${existsSync(path) ? "\n" : ""}${JSON.stringify({ formatVersion: 1, ...draft })}\n`);
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}
