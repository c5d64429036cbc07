import type { Predictor } from "../../quality/predictors/predictor.ts";
import type { Judged, JudgedPoint } from "../../report/data.ts";
import { createSample } from "../../report/sample.ts";
import { groupBy, mean } from "../../stats/describe.ts";
import { type Content, onlyResult, type Results, SMALL_ITEMS } from "../report/content.ts";
import type { Fit } from "./fit.ts";

export async function gather(run: Results): Promise<Content> {
  const content = await onlyResult<Predictor>(run, ["targets", "weights", "intercept"], (predictor) => ({ predictor }));
  const { predictor } = content.views;
  const { predictions } = (run.analysis("held-out") ?? {}) as Partial<Pick<Fit, "predictions">>;
  if (!predictor || !predictions) return content;

  const pointOf = (label: string, group: Fit["predictions"]): JudgedPoint => ({
    label,
    figures: [mean(group.map(({ predicted }) => predicted))],
    human: [mean(group.map(({ human }) => human))],
  });
  const sample = createSample<JudgedPoint>(SMALL_ITEMS);
  for (const each of predictions)
    sample.offer(() => ({ item: pointOf(`${each.system}, ${each.topic}`, [each]), bytes: 0 }));
  const judged: Judged = {
    figures: ["held-out prediction"],
    human: [predictor.targets[0]],
    summaries: sample.items(),
    systems: [...groupBy(predictions, ({ system }) => system)].map(([system, group]) => pointOf(system, group)),
  };
  return { views: { predictor, judged }, shown: judged.summaries.length, total: predictions.length };
}
