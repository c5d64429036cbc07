// Controls. Those with a `name` keep their value in the address, under that key.
import type { ComponentChildren, VNode } from "preact";
import { choiceAt, go } from "../address.ts";
import { fixed, shortNames } from "../format.ts";
import type { Choice } from "./choosing.tsx";

interface ChoiceProps {
  name: string;
  label: string;
  choices: readonly string[];
  /** By default the address's, or else the first choice. */
  value?: string;
  show?(choice: string): string;
}

const orAll = (choice: string): string => choice || "all";

export function Select({ name, label, choices, value = choiceAt(name, choices), show = orAll }: ChoiceProps): VNode {
  const labels = shortNames(choices.map(show), 44);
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

export function Switch({ name, label, choices, value = choiceAt(name, choices), show = String }: ChoiceProps): VNode {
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

interface ButtonProps {
  run(): void;
  primary?: boolean;
  /** For a screen reader, if the text alone does not say what it acts on. */
  label?: string;
  children: ComponentChildren;
}

/** For an action that is not meant to be repeated at once. */
export function Button({ run, primary, label, children }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={primary ? "primary" : undefined}
      aria-label={label}
      // The second click of a double one would repeat the work, or land on whatever has moved under the pointer.
      onClick={({ detail }) => detail < 2 && run()}
    >
      {children}
    </button>
  );
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  set(checked: boolean): void;
}

export function Checkbox({ label, checked, set }: CheckboxProps): VNode {
  return (
    <label>
      <input type="checkbox" checked={checked} onChange={() => set(!checked)} />
      {label}
    </label>
  );
}

interface ChipsProps extends Choice {
  label: ComponentChildren;
  chips: readonly string[];
  /** Whether they are part of their panel's picture. */
  isSaved?: boolean;
}

/** A row of small buttons, if there are any. */
export function Chips({ label, chips, chosen, choose, isSaved }: ChipsProps): VNode | null {
  if (chips.length === 0) return null;
  const pressed = (i: number): boolean | undefined => (chosen === undefined ? undefined : i === chosen);
  return (
    <p class={isSaved ? "chips" : "chips unsaved"}>
      {label}
      {chips.map((chip, i) => (
        <button key={i} type="button" dir="auto" aria-pressed={pressed(i)} onClick={() => choose(i)}>
          {chip}
        </button>
      ))}
    </p>
  );
}
