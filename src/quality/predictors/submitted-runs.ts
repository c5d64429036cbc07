import type { MethodName } from "./methods.ts";

interface SubmittedRun {
  method: MethodName;
  targets: string[];
  initial: string;
  update: string;
}

/** The feature sets of CLASSY's runs in TAC 2010's NO MODELS task. We have none of their weights. */
export const SUBMITTED_RUNS: Record<string, SubmittedRun> = {
  14: { method: "nnls", targets: ["responsiveness"], initial: "R2 Lo1 Lsl", update: "R2 R5 RL Lo1" },
  19: {
    method: "robust",
    targets: ["responsiveness"],
    initial: "R1 R2 RSU4 Lr2 Lsl Lse",
    update: "R2 Lo2 Lr1 Lr2 Lsl Lse",
  },
  23: {
    method: "cca",
    targets: ["responsiveness", "pyramid", "linguisticQuality"],
    initial: "R2 RL Lo1 Lo2 Lr1 Lsl Lse",
    update: "R1 R3 R4 RSU4 Lo1 Lr1 Lr2 Lsl Lse",
  },
  26: { method: "robust", targets: ["pyramid"], initial: "R1 R2 RSU4 Lo1", update: "R2 R3 RSU4 Lo1" },
};
