// One explained document, and the views that the report and the workbench share.
import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { RunFacts } from "../../data.ts";
import type { DocumentDetails, DocumentOutline } from "../../documents.ts";
import { Term } from "../glossary.tsx";
import { chartSvg } from "../parts/chart.tsx";
import { Stepper } from "../parts/lists.tsx";
import { useUnpacked } from "../parts/packed.ts";
import { Panel } from "../parts/panel.tsx";
import { Passage } from "../parts/texts.tsx";
import { type View, view } from "../shell.tsx";
import { Corpus, DocumentList, wordsIn } from "./corpus.tsx";
import { Inspector } from "./inspector.tsx";
import { drawMap } from "./map.tsx";
import { areMoved, chosenThresholds, ResetThresholds } from "./modes.tsx";
import { documentAddress, type ReadingProps, selectionIn } from "./selection.ts";
import { Source } from "./source.tsx";
import { Movement, Summary } from "./summary.tsx";

const WARM_UP_AFTER_MS = 400;

/** `document` shows the open one, whose details the two take from different places. */
export function documentViews(run: RunFacts, documents: DocumentOutline[], document: VNode): View[] {
  if (documents.length === 0) return [];
  // Results that carry notes of their own may be of several models. Their document shows only its own.
  const own = documents.flatMap(({ origin }) => origin?.notes ?? []);
  const shared = documents.some(({ origin }) => origin) ? [] : (run.notes ?? []);
  const all = [...new Set([...shared, ...own])];
  return [
    view("document", "Document", document, shared),
    view("map", "Map", <Corpus documents={documents} />, all),
    ...(documents.length > 1 ? [view("documents", "All documents", <DocumentList documents={documents} />, all)] : []),
  ];
}

export function PackedDocument({ documents }: { documents: DocumentOutline[] }): VNode | null {
  // While the reader takes in the first document, the map is drawn once unseen, so that it opens without a pause.
  useLayoutEffect(() => {
    const draw = (): unknown =>
      chartSvg(drawMap({ words: wordsIn(documents).all, thresholds: chosenThresholds() }, 600));
    const timer = setTimeout(draw, WARM_UP_AFTER_MS);
    return () => clearTimeout(timer);
  }, [documents]);
  const unpacked = useUnpacked<DocumentDetails>(documents);
  if (!unpacked) return null;
  const { index, details } = unpacked;
  return <DocumentView document={{ ...documents[index], details }} index={index} total={documents.length} />;
}

type DocumentProps = Pick<ReadingProps, "document" | "live"> & { index: number; total: number };

export function DocumentView({ document, index, total, live }: DocumentProps): VNode {
  const edited = (live ?? document.details.edited)?.scored?.p;
  const reading: ReadingProps = { document, selection: selectionIn(document), edited, live };
  return (
    <>
      <Stepper noun="document" of={document} index={index} total={total} at={documentAddress}>
        {document.truncated && <Term name="Cut off">✂ The source was cut</Term>}
        {areMoved(chosenThresholds()) && <ResetThresholds />}
      </Stepper>
      <div class="columns document">
        <div class="stack">
          <Summary {...reading} />
          <Movement {...reading} />
          <Inspector {...reading} />
        </div>
        <div class="stack">
          <Source key={index} {...reading} />
          {document.details.otherTexts.length > 0 && (
            <Panel title="Other summaries">
              {document.details.otherTexts.map(([name, text]) => (
                <Passage>
                  <small>{name}</small> {text}
                </Passage>
              ))}
            </Panel>
          )}
        </div>
      </div>
    </>
  );
}
