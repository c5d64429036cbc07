import { z } from "zod";
import { SumscopeError } from "../errors.ts";
import { readStored } from "../records/stored.ts";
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
