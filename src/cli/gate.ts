// A limit on a figure of each result. It passes only if every record was checked, and none was beyond it.
import { InvalidArgumentError } from "commander";
import { finiteNumber } from "./flags.ts";

const NAMED_IN_FAILURE = 5;

export interface Gate<Result> {
  check(result: Result, label: string): void;
  /** Why the results so far do not pass, if they do not. */
  objection(): string | undefined;
}

/** Parses the value of a flag such as `--fail-above`. */
export function gateLimit(value: string): number {
  const limit = finiteNumber(value);
  if (limit >= 0 && limit <= 1) return limit;
  throw new InvalidArgumentError("Give a number from 0 to 1, such as 0.5.");
}

/** Without a limit there is no gate. */
export function gateOn<Figure extends string>(
  figure: Figure,
  fails: "above" | "below",
  limit: number | undefined,
): Gate<Record<Figure, number>> | undefined {
  if (limit === undefined) return undefined;
  const named: string[] = [];
  let [checked, beyond] = [0, 0];
  return {
    check({ [figure]: value }, label) {
      checked++;
      const passes = Number.isFinite(value) && (fails === "above" ? value <= limit : value >= limit);
      if (!passes && beyond++ <= NAMED_IN_FAILURE) named.push(beyond > NAMED_IN_FAILURE ? "…" : label);
    },
    objection() {
      if (checked === 0) return "No summary was checked, so the gate does not pass.";
      if (beyond === 0) return undefined;
      return `The ${figure} is ${fails} ${limit} in ${beyond} of ${checked} summaries: ${named.join(", ")}`;
    },
  };
}
