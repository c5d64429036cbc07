// A test has no place to load and free a model, so assertions share theirs until the process ends.
import { z } from "zod";
import {
  type Checker,
  type CheckerOptions,
  DEFAULT_CHECKER,
  isChecker,
  loadChecker,
} from "../../entailment/checker.ts";
import { DEVICE_NAMES, PRECISIONS } from "../../tensor/devices.ts";

export interface CheckerChoice extends Pick<CheckerOptions, "device" | "precision" | "threads"> {
  /** A Hub id, a folder, or what `loadChecker` gave. */
  checker?: string | Checker;
}

export const CHECKER_CHOICE = z.strictObject({
  checker: z.custom<string | Checker>((value) => typeof value === "string" || isChecker(Object(value))).optional(),
  device: z.enum(DEVICE_NAMES).optional(),
  precision: z.enum(PRECISIONS).optional(),
  threads: z.int().min(1).optional(),
});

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
  const { checker: name = DEFAULT_CHECKER, device = "cpu", precision = "float32", threads } = choice;
  if (typeof name !== "string") return name;
  const key = JSON.stringify([name, device, precision]);
  const checker = loaded.get(key) ?? (await loadChecker(name, { device, precision, threads }));
  loaded.set(key, checker);
  return checker;
}
