import type { PageData } from "../../data.ts";
import type { View } from "../shell.tsx";
import { Agreement } from "./agreement.tsx";
import { chosenStatistic } from "./figures.ts";
import { PredictorView } from "./predictor.tsx";
import { Rankings } from "./rankings.tsx";
import { Summaries } from "./summaries.tsx";
import { Systems } from "./systems.tsx";

export function qualityViews({ systems, summaries, judged, rankings, predictor }: PageData): View[] {
  const views: View[] = [];
  const statistic = chosenStatistic(systems?.statistic);
  if (systems)
    views.push({ name: "systems", label: "Systems", show: () => <Systems table={systems} statistic={statistic} /> });
  if (summaries?.rows.length)
    views.push({
      name: "summaries",
      label: "Summaries",
      show: () => <Summaries list={summaries} statistic={statistic} />,
    });
  if (rankings?.length) views.push({ name: "metrics", label: "Metrics", show: () => <Rankings rows={rankings} /> });
  if (predictor)
    views.push({ name: "predictor", label: "Predictor", show: () => <PredictorView predictor={predictor} /> });
  if (judged)
    views.push({
      name: "human",
      label: "Against human scores",
      show: () => <Agreement judged={judged} statistic={statistic} heldOut={predictor?.heldOut} />,
    });
  return views;
}
