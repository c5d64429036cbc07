import type { RankingRow } from "../../report/data.ts";
import { type Content, type Results, wholeResults } from "../report/content.ts";

export async function gather(run: Results): Promise<Content> {
  const { items, ...counts } = await wholeResults<RankingRow>(run, ["human", "level", "coefficient", "metric"]);
  return { ...counts, views: { rankings: items } };
}
