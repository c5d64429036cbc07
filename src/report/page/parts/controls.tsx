// Controls whose values live in the address, under the key `name`.
import type { ComponentChildren, VNode } from "preact";
import { type Changes, go, textAt } from "../address.ts";
import { count, fixed } from "../format.ts";
import { shortNames } from "./names.ts";

interface ChoiceProps {
  name: string;
  label: string;
  choices: readonly string[];
  value: string;
  show?(choice: string): string;
}

export function Select({ name, label, choices, value, show = (choice) => choice || "all" }: ChoiceProps): VNode {
  const labels = shortNames(
    choices.map((choice) => show(choice)),
    44,
  );
  return (
    <label class="field">
      {label}
      <select value={value} onChange={({ currentTarget }) => go({ [name]: currentTarget.value })}>
        {choices.map((choice, i) => (
          <option key={choice} value={choice}>
            {labels[i]}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Switch({ name, label, choices, value, show = String }: ChoiceProps): VNode {
  return (
    <fieldset class="switch" aria-label={label}>
      {choices.map((choice) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => go({ [name]: choice })}>
          {show(choice)}
        </button>
      ))}
    </fieldset>
  );
}

interface SliderProps extends Record<"value" | "min" | "max" | "step", number> {
  name: string;
  label: string;
}

export function Slider({ name, label, ...range }: SliderProps): VNode {
  return (
    <label class="field">
      <span>
        {label} <b>{fixed(range.value)}</b>
      </span>
      <input
        type="range"
        name={name}
        {...range}
        onInput={({ currentTarget }) => go({ [name]: currentTarget.value }, "gradual")}
      />
    </label>
  );
}

export function Search({ name, label, hint }: { name: string; label: string; hint: string }): VNode {
  return (
    <label class="field">
      {label}
      <input
        type="search"
        placeholder={hint}
        value={textAt(name)}
        onInput={({ currentTarget }) => go({ [name]: currentTarget.value }, "gradual")}
      />
    </label>
  );
}

/** Whether any of some texts holds what was typed, in either case. */
export function searchFor(query: string): (...texts: (string | undefined)[]) => boolean {
  if (!query.trim()) return () => true;
  const pattern = new RegExp(query.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu");
  return (...texts) => texts.some((text) => text !== undefined && pattern.test(text));
}

/** The choices of a filter: none, and then each value that occurs. */
export function filterChoices(values: readonly (string | undefined)[]): string[] {
  return ["", ...[...new Set(values)].filter((value): value is string => Boolean(value)).sort(NATURAL.compare)];
}

export const NATURAL = new Intl.Collator("en", { numeric: true });

interface StepperProps {
  noun: string;
  index: number;
  total: number;
  /** The address of the item at an index. */
  at(index: number): Changes;
  children: ComponentChildren;
}

/** Moves through a list one item at a time. */
export function Stepper({ noun, index, total, at, children }: StepperProps): VNode {
  const step = (name: string, arrow: string, to: number): VNode => (
    <button type="button" aria-label={`${name} ${noun}`} onClick={() => go(at((to + total) % total), "push")}>
      {arrow}
    </button>
  );
  return (
    <div class="stepper">
      {total > 1 && (
        <span class="steps" data-place={index + 1}>
          {step("Previous", "‹", index - 1)}
          {step("Next", "›", index + 1)}
          {count(index + 1)} of {count(total)}
        </span>
      )}
      {children}
    </div>
  );
}
