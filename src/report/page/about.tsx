import type { VNode } from "preact";
import type { RunFacts } from "../data.ts";
import { count } from "./format.ts";
import { GLOSSARY } from "./glossary.ts";
import { Panel } from "./parts/panel.tsx";
import { Table } from "./parts/table.tsx";
import { Term } from "./parts/term.tsx";

type Setting = [name: string, value: string];

export function About({ run }: { run: RunFacts }): VNode {
  const { command, signature, settings, models = {}, notes = [], failures } = run;
  const named = Object.entries(models).map(([role, { name, revision }]): Setting => [role, `${name} @ ${revision}`]);
  return (
    <div class="columns">
      <div class="stack">
        <Panel title="How this was made">
          <p>
            By <code>sumscope {command}</code>
            {signature ? (
              <>
                , with this <Term name="Signature">signature</Term>:
              </>
            ) : (
              "."
            )}
          </p>
          {signature && <p class="signature">{signature}</p>}
          {command === "serve" && (
            <p class="help">That is the server as it runs now. Each result names what made it.</p>
          )}
          {notes.map((note) => (
            <p key={note} class="notice">
              {note}
            </p>
          ))}
        </Panel>
        {failures && (
          <Table
            name="failures"
            title={command === "compare" ? "Records left out" : "Failed records"}
            help={
              failures.first.length < failures.total &&
              `The first ${failures.first.length} of ${count(failures.total)}. All are in errors.jsonl.`
            }
            rows={failures.first}
            columns={[
              { name: "Where", value: ({ where }) => where, kind: "prose" },
              { name: "Id", value: ({ id }) => id },
              { name: "Error", value: ({ error }) => error, kind: "prose" },
            ]}
          />
        )}
        <Table
          name="settings"
          title="Models and settings"
          rows={[...named, ...flattened(settings)]}
          pageSize={40}
          columns={[
            { name: "Setting", value: ([name]) => name },
            { name: "Value", value: ([, value]) => value, kind: "prose" },
          ]}
        />
      </div>
      <Panel title="Terms">
        <dl class="glossary">
          {Object.entries(GLOSSARY).map(([name, meaning]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </Panel>
    </div>
  );
}

function flattened(settings: object, prefix = ""): Setting[] {
  return Object.entries(settings).flatMap(([key, value]): Setting[] => {
    if (typeof value === "object" && value !== null && !Array.isArray(value))
      return flattened(value, `${prefix}${key}.`);
    return [[prefix + key, typeof value === "string" ? value : JSON.stringify(value)]];
  });
}
