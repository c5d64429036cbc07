// A test has no place to load and free a model, so assertions share theirs until the process ends.

import { MACHINE } from "../commands/common-options.ts";
import { CHECKER } from "../commands/ground/options.ts";
import {
  type Checker,
  type CheckerOptions,
  checkerPrecision,
  DEFAULT_CHECKER,
  isChecker,
  loadChecker,
} from "../entailment/checker.ts";

export interface CheckerChoice extends Pick<CheckerOptions, "device" | "precision" | "threads"> {
  /** A Hub id, a folder, or what `loadChecker` gave. */
  checker?: string | Checker;
}

const { device, precision, threads } = MACHINE;

const problem = (value: unknown): string | undefined =>
  typeof value === "string" || isChecker(Object(value)) ? undefined : "It must be a name, or what loadChecker gave.";

export const CHECKER_CHOICE = { checker: { ...CHECKER.checker, problem }, device, precision, threads };

const loaded = new Map<string, Checker>();
let lastTurn: Promise<unknown> = Promise.resolve();

/** Tests that run at once take turns, so that they load a model once and stay within its memory budget. */
export function withChecker<Result>(
  choice: CheckerChoice,
  work: (checker: Checker) => Promise<Result>,
): Promise<Result> {
  const turn = lastTurn.then(async () => work(await checkerFor(choice)));
  lastTurn = turn.catch(() => undefined);
  return turn;
}

async function checkerFor(choice: CheckerChoice): Promise<Checker> {
  const { checker: name = DEFAULT_CHECKER, device = "cpu", precision = checkerPrecision(choice), threads } = choice;
  if (typeof name !== "string") return name;
  const key = JSON.stringify([name, device, precision]);
  const checker = loaded.get(key) ?? (await loadChecker(name, { device, precision, threads }));
  loaded.set(key, checker);
  return checker;
}
