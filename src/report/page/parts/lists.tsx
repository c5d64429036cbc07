// Narrowing a list by filters, and stepping through it one item at a time.
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { modelsIn, type Named } from "../../origin.ts";
import { type Changes, choiceAt, go, textAt } from "../address.ts";
import { count } from "../format.ts";
import { Select } from "./controls.tsx";
import { Notices } from "./texts.tsx";

export const NATURAL = new Intl.Collator("en", { numeric: true });

export interface Filter<Row> {
  /** What the address holds for it. Every row passes while this is empty. */
  value: string;
  passes(row: Row): boolean;
  control: ComponentChildren;
}

export interface Filtered<Row> {
  rows: Row[];
  controls: ComponentChildren;
}

/** `inputs` are what the filters depend on besides their values. */
export function useFiltered<Row>(all: Row[], filters: Filter<NoInfer<Row>>[], inputs: unknown[] = []): Filtered<Row> {
  const active = filters.filter(({ value }) => value);
  const rows = useMemo(
    () => active.reduce((passing, { passes }) => passing.filter(passes), [...all]),
    [all, ...filters.map(({ value }) => value), ...inputs],
  );
  return { rows, controls: filters.map(({ control }) => control) };
}

/** An item with its place among all. */
export type Listed<Item> = Item & { index: number };

/** The same, for a list whose rows lead to the items themselves. */
export function useListed<Row>(all: Row[], filters: Filter<Row>[], inputs?: unknown[]): Filtered<Listed<Row>> {
  const listed = useMemo(() => all.map((row, index) => ({ ...row, index })), [all]);
  return useFiltered(listed, filters, inputs);
}

/** Passes a row if any of its texts holds what was typed, in either case. */
export function bySearch<Row>(name: string, hint: string, textsOf: (row: Row) => (string | undefined)[]): Filter<Row> {
  const value = textAt(name).trim();
  const pattern = new RegExp(value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
  const control = (
    <label class="field">
      Search
      <input
        type="search"
        placeholder={hint}
        value={textAt(name)}
        onInput={({ currentTarget }) => go({ [name]: currentTarget.value }, "gradual")}
      />
    </label>
  );
  return { value, control, passes: (row) => textsOf(row).some((text) => text !== undefined && pattern.test(text)) };
}

export function byChoice<Row>(
  name: string,
  label: string,
  choices: readonly string[],
  passes: (row: Row, choice: string) => boolean,
): Filter<Row> {
  const value = choiceAt(name, choices, "");
  const control = <Select name={name} label={label} choices={["", ...choices]} />;
  return { value, control, passes: (row) => passes(row, value) };
}

/** One system needs no control. */
export function bySystem(all: readonly { system?: string }[]): Filter<{ system?: string }> {
  const systems = distinct(all.map(({ system }) => system));
  const filter = byChoice<{ system?: string }>("system", "System", systems, ({ system }, choice) => system === choice);
  return { ...filter, control: systems.length > 1 && filter.control };
}

export const byCut = (): Filter<{ truncated?: boolean }> =>
  byChoice("source", "Source", ["cut", "whole"], ({ truncated }, choice) => truncated === (choice === "cut"));

export const distinct = (values: readonly (string | undefined)[]): string[] =>
  [...new Set(values)].filter((value): value is string => Boolean(value)).sort(NATURAL.compare);

export const docAt = (index: number): Changes => ({ doc: index + 1 });

interface StepperProps {
  noun: string;
  of: Partial<Named>;
  index: number;
  total: number;
  /** The arrows follow this list of the items, unless the open one is not in it. */
  listed?: readonly { index: number }[];
  /** The address of the item at an index. */
  at?(index: number): Changes;
  children?: ComponentChildren;
}

/** Names the open item, with the models and caveats of one that carries its own, and leads to its neighbours. */
export function Stepper({ noun, of, index, total, listed, at = docAt, children }: StepperProps): VNode {
  const { label, system, origin } = of;
  const order = listed?.map((item) => item.index);
  const steps = order?.includes(index) ? order : [...Array(total).keys()];
  const place = steps.indexOf(index);
  const step = (name: string, arrow: string, to: number): VNode => (
    <button type="button" aria-label={`${name} ${noun}`} onClick={() => go(at(steps.at(to) ?? steps[0]), "push")}>
      {arrow}
    </button>
  );
  return (
    <>
      <Notices notes={origin?.notes} />
      <div class="stepper">
        {steps.length > 1 && (
          <span class="steps" data-place={place + 1}>
            {step("Previous", "‹", place - 1)}
            {step("Next", "›", place + 1)}
            {count(place + 1)} of {count(steps.length)}
          </span>
        )}
        {steps.length < total && <small>filtered from {count(total)}</small>}
        {label !== undefined && <b>{label}</b>}
        {system !== undefined && <span>by {system}</span>}
        {children}
        {origin && (
          <details class="origin">
            <summary>Made with {modelsIn(origin).join(" and ")}</summary>
            {origin.signatures.map((signature) => (
              <p class="signature">{signature}</p>
            ))}
          </details>
        )}
      </div>
    </>
  );
}
