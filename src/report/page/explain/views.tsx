import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { PageData, RunFacts } from "../../data.ts";
import type { DocumentDetails, DocumentOutline } from "../../documents.ts";
import { indexAt } from "../address.ts";
import { withCaveats } from "../ground/caveats.tsx";
import { chartSvg } from "../parts/chart.tsx";
import { usePart } from "../parts/packed.ts";
import type { View } from "../shell.tsx";
import { Corpus } from "./corpus.tsx";
import { corpusOf } from "./corpus-words.ts";
import { DocumentView } from "./document.tsx";
import { DocumentList } from "./document-list.tsx";
import { FaithfulnessView } from "./faithfulness.tsx";
import { drawMap } from "./map.tsx";
import { chosenThresholds } from "./modes.tsx";
import { Phrases } from "./phrases.tsx";

const WARM_UP_AFTER_MS = 400;

export function explainViews({ run, documents = [], faithfulness, traced }: PageData): View[] {
  const views = documentViews(run, documents, () => <PackedDocument documents={documents} />);
  if (faithfulness)
    views.push({ name: "faithfulness", label: "Faithfulness", show: () => <FaithfulnessView result={faithfulness} /> });
  if (traced)
    views.push(
      withCaveats(run.notes, { name: "phrases", label: "Traced phrases", show: () => <Phrases traced={traced} /> }),
    );
  return views;
}

/** The views that the report and the workbench share. They differ in where a document's details come from. */
export function documentViews(run: RunFacts, documents: DocumentOutline[], showDocument: View["show"]): View[] {
  if (documents.length === 0) return [];
  const hasThirdModel = documents.some((each) => each.hasThirdModel);
  // Results that carry notes of their own may be of several models. Their document shows only its own.
  const own = documents.flatMap(({ origin }) => origin?.notes ?? []);
  const shared = documents.some(({ origin }) => origin) ? [] : (run.notes ?? []);
  const all = [...new Set([...shared, ...own])];
  return [
    withCaveats(shared, { name: "document", label: "Document", show: showDocument }),
    withCaveats(all, {
      name: "map",
      label: "Map",
      show: () => <Corpus documents={documents} hasThirdModel={hasThirdModel} />,
    }),
    ...(documents.length > 1
      ? [
          withCaveats(all, {
            name: "documents",
            label: "All documents",
            show: () => <DocumentList documents={documents} />,
          }),
        ]
      : []),
  ];
}

function PackedDocument({ documents }: { documents: DocumentOutline[] }): VNode | null {
  // While the reader takes in the first document, the map is drawn once unseen, so that it opens without a pause.
  useLayoutEffect(() => {
    const timer = setTimeout(
      () => chartSvg(drawMap(corpusOf(documents).words, chosenThresholds(), false, 600)),
      WARM_UP_AFTER_MS,
    );
    return () => clearTimeout(timer);
  }, [documents]);
  const unpacked = usePart<DocumentDetails>(indexAt("doc", documents.length) ?? 0);
  if (!unpacked) return null;
  const { index, part: details } = unpacked;
  return <DocumentView document={{ ...documents[index], details }} index={index} total={documents.length} />;
}
