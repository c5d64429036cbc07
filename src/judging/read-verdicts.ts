import { z } from "zod";
import { messageOf, SumscopeError } from "../errors.ts";
import { readTextFile } from "../records/text-file.ts";
import { type PersonVerdict, subjectOf, VERDICTS_FORMAT, VERDICTS_VERSION } from "./verdicts.ts";

const FILE = z.object({ format: z.literal(VERDICTS_FORMAT), formatVersion: z.int(), verdicts: z.array(z.unknown()) });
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
  const text = await readTextFile(path);
  let file: z.infer<typeof FILE>;
  try {
    file = FILE.parse(JSON.parse(text));
  } catch (error) {
    const problem = error instanceof SyntaxError ? `valid JSON (${messageOf(error)})` : "a file of verdicts";
    throw new SumscopeError(`${path} is not ${problem.replace(/\s+/g, " ")}. Name one that a review's page saved.`);
  }
  if (file.formatVersion > VERDICTS_VERSION)
    throw new SumscopeError(`${path} has format version ${file.formatVersion}, newer than this Sumscope. Update it.`);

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
