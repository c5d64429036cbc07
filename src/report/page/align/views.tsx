import type { PageData } from "../../data.ts";
import type { View } from "../shell.tsx";
import { Evaluation } from "./evaluation.tsx";
import { Pairs } from "./pairs.tsx";
import { Training } from "./training.tsx";

export function alignViews({ documents = [], pairs, alignmentEvaluation, training }: PageData): View[] {
  const views: View[] = [];
  if (pairs?.length)
    views.push({
      name: "alignment",
      label: "Alignment",
      show: () => <Pairs pairs={pairs} firstPart={documents.length} />,
    });
  if (alignmentEvaluation)
    views.push({ name: "accuracy", label: "Accuracy", show: () => <Evaluation result={alignmentEvaluation} /> });
  if (training?.points?.length)
    views.push({ name: "training", label: "Training", show: () => <Training history={training} /> });
  return views;
}
