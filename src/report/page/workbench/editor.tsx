import type { VNode } from "preact";
import type { Texts, WorkbenchStatus } from "../../workbench-api.ts";
import { Panel } from "../parts/panel.tsx";
import { Term } from "../parts/term.tsx";

export interface Draft extends Texts {
  methods: readonly string[];
  allDecisions: boolean;
}

interface EditorProps {
  status: WorkbenchStatus;
  draft: Draft;
  busy: boolean;
  change(changes: Partial<Draft>): void;
  generate(): void;
  explain(): void;
  check(): void;
}

export function Editor({ status, draft, busy, change, generate, explain, check }: EditorProps): VNode {
  const disabled = busy || !draft.source.trim();
  const toggle = (method: string, wanted: boolean): void =>
    change({ methods: status.methods.filter((each) => (each === method ? wanted : draft.methods.includes(each))) });
  return (
    <div class="columns">
      <Panel title="Article" help={`${status.models.summarizer.name} reads it. Nothing leaves this computer.`}>
        <textarea
          rows={16}
          dir="auto"
          aria-label="Article"
          placeholder="Paste an article here."
          value={draft.source}
          onInput={({ currentTarget }) => change({ source: currentTarget.value })}
        />
      </Panel>
      <Panel title="Summary" help="Type one, or leave it empty for the model's own.">
        <textarea
          rows={6}
          dir="auto"
          aria-label="Summary"
          value={draft.summary}
          onInput={({ currentTarget }) => change({ summary: currentTarget.value })}
        />
        <fieldset class="checks">
          <legend>
            <Term name="Attribution" /> for every word. Occlusion and integrated gradients are slow, and can be run
            later on one word.
          </legend>
          {status.methods.map((method) => (
            <label key={method}>
              <input
                type="checkbox"
                checked={draft.methods.includes(method)}
                onChange={({ currentTarget }) => toggle(method, currentTarget.checked)}
              />
              {method}
            </label>
          ))}
        </fieldset>
        <p class="checks">
          <label>
            <input
              type="checkbox"
              checked={draft.allDecisions}
              onChange={({ currentTarget }) => change({ allDecisions: currentTarget.checked })}
            />
            Also probe and attribute the words that did not need the source
          </label>
        </p>
        <p class="controls">
          <button type="button" class="primary" disabled={disabled} onClick={explain}>
            Explain
          </button>
          <button type="button" disabled={disabled} onClick={check}>
            Check support
          </button>
          <button type="button" disabled={disabled} onClick={generate}>
            Generate a summary
          </button>
        </p>
      </Panel>
    </div>
  );
}
