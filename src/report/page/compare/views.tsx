import type { PageData } from "../../data.ts";
import type { View } from "../shell.tsx";
import { Changes } from "./changes.tsx";
import { SideBySide } from "./side-by-side.tsx";
import { SummaryList } from "./summary-list.tsx";

export function compareViews({ comparison }: PageData): View[] {
  if (!comparison || comparison.summaries.length === 0) return [];
  const { summaries } = comparison;
  const list = { name: "summaries", label: "All summaries", show: () => <SummaryList summaries={summaries} /> };
  return [
    { name: "changes", label: "Mode changes", show: () => <Changes {...comparison} /> },
    { name: "summary", label: "Side by side", show: () => <SideBySide {...comparison} /> },
    ...(summaries.length > 1 ? [list] : []),
  ];
}
