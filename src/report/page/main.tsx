import { render, type VNode } from "preact";
import type { PageData } from "../data.ts";
import { useAddress } from "./address.ts";
import { alignViews } from "./align/views.tsx";
import { compareViews } from "./compare/views.tsx";
import { explainViews } from "./explain/views.tsx";
import { groundViews } from "./ground/views.tsx";
import { qualityViews } from "./quality/views.tsx";
import { Shell } from "./shell.tsx";
import { Workbench } from "./workbench/workbench.tsx";

function Page({ data }: { data: PageData }): VNode {
  useAddress();
  if (data.workbench) return <Workbench run={data.run} setup={data.workbench} />;
  const views = [explainViews, compareViews, groundViews, alignViews, qualityViews].flatMap((viewsOf) => viewsOf(data));
  return (
    <Shell run={data.run} views={views}>
      {views.length === 0 && <p class="notice">This run has no results yet.</p>}
    </Shell>
  );
}

const root = document.getElementById("app") as HTMLElement;
root.replaceChildren();
render(<Page data={JSON.parse(document.getElementById("data")?.textContent ?? "")} />, root);
