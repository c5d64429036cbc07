// The frame around every view: title, tabs, theme and notices.
import type { ComponentChildren, VNode } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { messageOf } from "../../errors.ts";
import type { RunFacts } from "../data.ts";
import { About } from "./about.tsx";
import { choiceAt, go, link } from "./address.ts";
import { count, counted } from "./format.ts";

export interface View {
  /** In the address. */
  name: string;
  label: string;
  show(): VNode;
}

interface ShellProps {
  run: RunFacts;
  views: View[];
  children?: ComponentChildren;
}

export function Shell({ run, views: own, children }: ShellProps): VNode {
  const views = [...own, { name: "about", label: "About", show: () => <About run={run} /> }];
  const name = choiceAt(
    "view",
    views.map((each) => each.name),
  );
  const view = views.find((each) => each.name === name) as View;
  const theme = choiceAt("theme", ["", "light", "dark"]);
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;

  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme;
    document.title = `${view.label} · ${run.title} · Sumscope`;
  }, [theme, name]);

  return (
    <>
      <header class="top">
        <h1>
          <span class="brand">Sumscope</span> {run.title}
        </h1>
        <nav aria-label="Views">
          {views.map((each) => (
            <a key={each.name} href={link({ view: each.name })} aria-current={each === view && "page"}>
              {each.label}
            </a>
          ))}
        </nav>
        <button type="button" class="quiet" onClick={() => go({ theme: isDark ? "light" : "dark" })}>
          {isDark ? "Light" : "Dark"} theme
        </button>
      </header>
      <main tabIndex={-1}>
        {run.cautions?.map((caution) => (
          <p key={caution} class="notice">
            <b>{caution}</b>
          </p>
        ))}
        {run.sample && (
          <p class="notice">
            This page holds {run.sample.chosenAs ? `the ${run.sample.chosenAs}` : "a random sample of"}{" "}
            {count(run.sample.shown)} of the run's {count(run.sample.total)} results.
          </p>
        )}
        {run.failures && (
          <p class="notice">
            {counted(run.failures.total, "record")} {run.command === "compare" ? "could not be compared" : "failed"}.{" "}
            <a href={link({ view: "about" })}>See why.</a>
          </p>
        )}
        <Guarded key={name} view={view} />
        {children}
      </main>
    </>
  );
}

/** A view that cannot be drawn leaves the others usable. */
function Guarded({ view }: { view: View }): VNode {
  const [error] = useErrorBoundary((caught) => console.error(caught));
  if (!error) return view.show();
  return (
    <p class="notice" role="alert">
      This view cannot be shown, so the run's files may be damaged. {messageOf(error)}
    </p>
  );
}
