// The frame around every view: title, tabs, theme, notices, and the view About.
import type { ComponentChildren, VNode } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { messageOf } from "../../errors.ts";
import type { RunFacts } from "../data.ts";
import { choiceAt, go, link, textAt } from "./address.ts";
import { count, counted } from "./format.ts";
import { GLOSSARY, glossed } from "./glossary.tsx";
import { Panel } from "./parts/panel.tsx";
import { Table } from "./parts/table.tsx";
import { definition, Notices } from "./parts/texts.tsx";

export interface View {
  /** In the address. */
  name: string;
  label: string;
  content: VNode;
  /** What a reader must know before trusting it. */
  notes?: readonly string[];
}

export function view(name: string, label: string, content: VNode, notes?: readonly string[]): View {
  return { name, label, content, notes };
}

interface ShellProps {
  run: RunFacts;
  views: View[];
  children?: ComponentChildren;
}

export function Shell({ run, views: own, children }: ShellProps): VNode {
  const views = [...own, view("about", "About", <About run={run} />)];
  const open = views.find(({ name }) => name === textAt("view")) ?? views[0];
  const theme = choiceAt("theme", ["", "light", "dark"]);

  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;

  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme;
    document.title = `${open.label} · ${run.title} · Sumscope`;
  }, [theme, open.name]);

  return (
    <>
      <header class="top">
        <h1>
          <span class="brand">Sumscope</span> {run.title}
        </h1>
        <nav aria-label="Views">
          {views.map((each) => (
            <a key={each.name} href={link({ view: each.name })} aria-current={each === open && "page"}>
              {each.label}
            </a>
          ))}
        </nav>
        <button type="button" class="quiet" onClick={() => go({ theme: isDark ? "light" : "dark" })}>
          {isDark ? "Light" : "Dark"} theme
        </button>
      </header>
      <main tabIndex={-1}>
        <Notices notes={[...noticesOf(run), ...(open.notes ?? [])]} />
        <Guarded key={open.name} content={open.content} />
        {children}
      </main>
    </>
  );
}

/** What every view must say. */
function noticesOf({ command, cautions = [], sample, failures }: RunFacts): ComponentChildren[] {
  const held = sample?.chosenAs ? `the ${sample.chosenAs}` : "a random sample of";
  const fate = command === "compare" ? "could not be compared" : "failed";
  return [
    ...cautions.map((caution) => <b>{caution}</b>),
    sample && `This page holds ${held} ${count(sample.shown)} of the run's ${count(sample.total)} results.`,
    failures && [`${counted(failures.total, "record")} ${fate}. `, <a href={link({ view: "about" })}>See why.</a>],
  ];
}

/** A view that cannot be drawn leaves the others usable. */
function Guarded({ content }: { content: VNode }): VNode {
  const [error] = useErrorBoundary((caught) => console.error(caught));
  if (!error) return content;
  return (
    <p class="notice" role="alert">
      This view cannot be shown, so the run's files may be damaged. {messageOf(error)}
    </p>
  );
}

type Setting = [name: string, value: string];

function About({ run }: { run: RunFacts }): VNode {
  const { command, signature, settings, models = {}, notes, failures } = run;
  const named = Object.entries(models).map(([role, { name, revision }]): Setting => [role, `${name} @ ${revision}`]);
  return (
    <div class="columns">
      <div class="stack">
        <Panel title="How this was made">
          <p>
            By <code>sumscope {command}</code>
            {signature ? glossed`, with this [signature]:` : "."}
          </p>
          {signature && <p class="signature">{signature}</p>}
          {command === "serve" && (
            <p class="help">That is the server as it runs now. Each result names what made it.</p>
          )}
          <Notices notes={notes} />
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
        <dl class="glossary">{Object.entries(GLOSSARY).map(([name, meaning]) => definition(name, meaning))}</dl>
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
