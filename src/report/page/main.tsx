import { render, type VNode } from "preact";
import type { PageData } from "../data.ts";
import { choiceAt, useAddress } from "./address.ts";
import { Evaluation } from "./align/evaluation.tsx";
import { Pairs } from "./align/pairs.tsx";
import { Training } from "./align/training.tsx";
import { ModeChanges } from "./compare/changes.tsx";
import { ComparedList, UnderBothModels } from "./compare/summaries.tsx";
import { documentViews, PackedDocument } from "./explain/document.tsx";
import { FaithfulnessView } from "./explain/faithfulness.tsx";
import { Phrases } from "./explain/phrases.tsx";
import { Agreement } from "./quality/agreement.tsx";
import { STATISTICS } from "./quality/figures.tsx";
import { PredictorView } from "./quality/predictor.tsx";
import { Rankings } from "./quality/rankings.tsx";
import { Summaries } from "./quality/summaries.tsx";
import { Systems } from "./quality/systems.tsx";
import { reviewViews } from "./review/ranking.tsx";
import { Shell, type View, view } from "./shell.tsx";
import { Workbench } from "./workbench/workbench.tsx";

/** One or more for each kind of data that the page holds. */
function viewsOf(data: PageData): View[] {
  const { run, documents = [], faithfulness, traced, comparison, pairs, alignmentEvaluation, training } = data;
  const { systems, summaries, rankings, predictor, judged } = data;
  const compared = comparison?.summaries ?? [];
  const statistic = choiceAt("statistic", STATISTICS, systems?.statistic);
  const views = [
    ...documentViews(run, documents, <PackedDocument documents={documents} />),
    faithfulness && view("faithfulness", "Faithfulness", <FaithfulnessView result={faithfulness} />),
    traced && view("phrases", "Traced phrases", <Phrases traced={traced} />, run.notes),
    comparison?.summaries.length && view("changes", "Mode changes", <ModeChanges {...comparison} />),
    comparison?.summaries.length && view("summary", "Side by side", <UnderBothModels {...comparison} />),
    compared.length > 1 && view("summaries", "All summaries", <ComparedList summaries={compared} />),
    ...reviewViews(data),
    pairs?.length && view("alignment", "Alignment", <Pairs pairs={pairs} />),
    alignmentEvaluation && view("accuracy", "Accuracy", <Evaluation result={alignmentEvaluation} />),
    training?.points?.length && view("training", "Training", <Training history={training} />),
    systems && view("systems", "Systems", <Systems table={systems} statistic={statistic} />),
    summaries?.rows.length && view("summaries", "Summaries", <Summaries list={summaries} statistic={statistic} />),
    rankings?.length && view("metrics", "Metrics", <Rankings rows={rankings} />),
    predictor && view("predictor", "Predictor", <PredictorView predictor={predictor} />),
    judged && view("human", "Against human scores", <Agreement {...{ judged, statistic, predictor }} />),
  ];
  return views.filter((each) => typeof each === "object");
}

function Page({ data }: { data: PageData }): VNode {
  useAddress();
  if (data.workbench) return <Workbench run={data.run} setup={data.workbench} />;
  const views = viewsOf(data);
  return (
    <Shell run={data.run} views={views}>
      {views.length === 0 && <p class="notice">This run has no results yet.</p>}
    </Shell>
  );
}

const root = document.getElementById("app") as HTMLElement;
root.replaceChildren();
render(<Page data={JSON.parse(document.getElementById("data")?.textContent ?? "")} />, root);
