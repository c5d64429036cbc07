// A limit on a figure of each result. It passes only if every record was checked, and none was beyond it.

const NAMED_IN_FAILURE = 5;

export interface Gate<Result> {
  check(result: Result, label: string): void;
  /** Why the results so far do not pass, if they do not. */
  objection(): string | undefined;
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
