import type { VNode } from "preact";
import { Caveats } from "../ground/caveats.tsx";
import { MadeBy } from "../origin.tsx";
import { Stepper } from "../parts/controls.tsx";
import { Panel } from "../parts/panel.tsx";
import { Term } from "../parts/term.tsx";
import { Inspector } from "./inspector.tsx";
import type { Live } from "./live.ts";
import { areMoved, chosenThresholds, ResetThresholds } from "./modes.tsx";
import { Movement } from "./movement.tsx";
import { documentAddress, type OpenDocument, selectionIn } from "./selection.ts";
import { Source } from "./source.tsx";
import { Summary } from "./summary.tsx";

interface DocumentProps {
  document: OpenDocument;
  index: number;
  total: number;
  live?: Live;
}

export function DocumentView({ document, index, total, live }: DocumentProps): VNode {
  const selection = selectionIn(document);
  const edited = (live ?? document.details.edited)?.scored?.p;
  return (
    <>
      <Caveats notes={document.origin?.notes} />
      <Stepper noun="document" index={index} total={total} at={documentAddress}>
        <b>{document.label}</b>
        {document.system !== undefined && <span>by {document.system}</span>}
        {document.truncated && <Term name="Cut off">✂ The source was cut</Term>}
        {areMoved(chosenThresholds()) && <ResetThresholds />}
        <MadeBy origin={document.origin} />
      </Stepper>
      <div class="columns document">
        <div class="stack">
          <Summary document={document} selection={selection} edited={edited} />
          {edited && <Movement document={document} edited={edited} />}
          {selection?.word !== undefined && selection.decision !== undefined && (
            <Inspector
              document={document}
              word={selection.word}
              decision={selection.decision}
              edited={edited}
              live={live}
            />
          )}
        </div>
        <div class="stack">
          <Source key={index} document={document} selection={selection} live={live} />
          {document.details.otherTexts.length > 0 && (
            <Panel title="Other summaries">
              {document.details.otherTexts.map(([name, text], i) => (
                <p key={i} class="passage" dir="auto">
                  <small>{name}</small> {text}
                </p>
              ))}
            </Panel>
          )}
        </div>
      </div>
    </>
  );
}
