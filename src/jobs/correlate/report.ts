import type { RankingRow } from "../../report/data.ts";
import type { Run } from "../../runs/open-run.ts";
import { type Content, wholeResults } from "../report/content.ts";

export async function gather(run: Run): Promise<Content> {
  const { items, ...counts } = await wholeResults<RankingRow>(run, ["human", "level", "coefficient", "metric"]);
  return { ...counts, views: { rankings: items } };
}
