// Makes messages name flags in place of options. Each entry point imports it first, before any message can be made.
import { spellOptionsAs } from "../errors.ts";

/** The options whose flags have another name. */
const RENAMED: Record<string, string> = {
  corpusFields: "corpusField",
  fields: "field",
  imports: "import",
  levels: "level",
  methods: "method",
  metricColumns: "metricColumn",
  targets: "target",
};

export function flagFor(option: string, value?: unknown): string {
  const name = (RENAMED[option] ?? option).replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  if (value === false) return `--no-${name}`;
  if (value === undefined || value === true) return `--${name}`;
  if (value?.constructor !== Object) return `--${name} ${value}`;
  return Array.from(Object.entries(value), ([key, each]) => `--${name} ${key}=${each}`).join(" ");
}

spellOptionsAs(flagFor);
