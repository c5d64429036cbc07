import type { AlignmentEvaluation } from "../../align/alignment.ts";
import { type Content, type Results, wholeResults } from "../report/content.ts";

export async function gather(run: Results): Promise<Content> {
  const { items, ...counts } = await wholeResults<AlignmentEvaluation>(run, ["methods"]);
  return { ...counts, views: { alignmentEvaluation: items[0] } };
}
