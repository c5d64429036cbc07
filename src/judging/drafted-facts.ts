// The file of key facts that a judge has drafted and people may edit: JSON Lines, with one for each source.
import { appendFileSync, existsSync } from "node:fs";
import { z } from "zod";
import { messageOf, UsageError } from "../errors.ts";
import { readLines } from "../records/text.ts";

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
    try {
      const { sourceDigest, keyFacts } = LINE.parse(JSON.parse(text));
      if (!drafts.has(sourceDigest)) drafts.set(sourceDigest, keyFacts);
    } catch {
      const form = 'JSON with "formatVersion": 1, a "sourceDigest" and a list of "keyFacts"';
      throw new UsageError(`${path}, line ${number} is not ${form}. Mend it, or remove it to have it drafted again.`);
    }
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
