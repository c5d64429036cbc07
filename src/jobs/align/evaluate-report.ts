import type { AlignmentEvaluation } from "../../align/alignment.ts";
import type { Run } from "../../runs/open-run.ts";
import { type Content, wholeResults } from "../report/content.ts";

export async function gather(run: Run): Promise<Content> {
  const { items, ...counts } = await wholeResults<AlignmentEvaluation>(run, ["methods"]);
  return { ...counts, views: { alignmentEvaluation: items[0] } };
}
