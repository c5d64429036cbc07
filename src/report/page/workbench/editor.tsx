// The Write view: this tab's draft, and what can be asked of it.
import type { VNode } from "preact";
import type { Setup } from "../../workbench-api.ts";
import { Term } from "../glossary.tsx";
import { Button, Checkbox } from "../parts/controls.tsx";
import { Panel } from "../parts/panel.tsx";
import type { Bench } from "./bench.ts";
import { check } from "./checking.tsx";
import { explain } from "./explaining.tsx";
import { type OpenDraft, openDraft, withReplaced, withSetAside } from "./state/drafts.ts";
import { ClosedDrafts, FactBoxes, SetAside, TextBox } from "./text-boxes.tsx";

export function Editor({ bench }: { bench: Bench }): VNode {
  const { store, tab, requests } = bench;
  const open = openDraft(store, tab);
  const { typed } = open.draft;

  async function generate(): Promise<void> {
    const answer = await requests.ask("summarize", { source: typed.source }, { label: "the summary" });
    if (!answer) return;
    const { summary, summaryTokens } = answer.result;
    open.update((now) => {
      const isAsItWas = now.typed.summary === typed.summary && now.typed.source === typed.source;
      return (isAsItWas ? withReplaced : withSetAside)(now, { summary, summaryTokens });
    });
  }

  const disabled = Boolean(requests.running) || !typed.source.trim();
  return (
    <div class="columns">
      <Panel title="Article" help="Nothing that you paste leaves this computer.">
        <TextBox of={open} field="source" rows={16} placeholder="Paste an article here." />
      </Panel>
      <Panel title="Summary" help="Type one, or leave it empty for the model's own.">
        <TextBox of={open} field="summary" rows={6} />
        <SetAside bench={bench} of={open} />
        <ClosedDrafts bench={bench} of={open} />
        <fieldset class="controls actions" disabled={disabled}>
          <Button primary run={() => explain(bench, typed)}>
            Explain
          </Button>
          <Button run={() => check(bench, { typed, withCoverage: false })}>Check support</Button>
          <Button run={() => check(bench, { typed, withCoverage: true })}>Check coverage too</Button>
          <Button run={generate}>Generate a summary</Button>
        </fieldset>
        <p class="help">{whoDoesWhat(requests.setup)}</p>
        <FactBoxes of={open} submit={() => disabled || check(bench, { typed, withCoverage: true })} />
        <ExplainOptions of={open} setup={requests.setup} />
      </Panel>
    </div>
  );
}

function whoDoesWhat({ explain, ground, cover }: Setup): string {
  const [summarizer, checker] = [explain.models?.summarizer.name, cover.models?.checker.name];
  const parts = ground.models?.checker
    ? `${summarizer} writes and explains, and ${checker} checks support and coverage.`
    : `${summarizer} writes, explains and checks support, and ${checker} checks coverage.`;
  return `${parts} Each is loaded, and if need be downloaded, at its first use.`;
}

function ExplainOptions({ of: { draft, update }, setup }: { of: OpenDraft; setup: Setup }): VNode {
  const { methods, allDecisions } = { ...setup.defaults, ...draft.options };
  const choose = (options: Partial<Setup["defaults"]>): void =>
    update((before) => ({ ...before, options: { ...before.options, ...options } }));
  const toggle = (method: string, wanted: boolean): void =>
    choose({ methods: setup.methods.filter((each) => (each === method ? wanted : methods.includes(each))) });
  return (
    <>
      <fieldset class="checks">
        <legend>
          <Term name="Attribution" /> for every word that is explained. A slow one, such as occlusion, can be run later
          on one word.
        </legend>
        {setup.methods.map((method) => (
          <Checkbox key={method} label={method} checked={methods.includes(method)} set={(on) => toggle(method, on)} />
        ))}
      </fieldset>
      <p class="checks">
        <Checkbox
          label="Also probe and attribute the words outside mode CT"
          checked={allDecisions}
          set={(on) => choose({ allDecisions: on })}
        />
      </p>
    </>
  );
}
