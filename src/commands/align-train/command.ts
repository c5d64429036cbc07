import type { TrainingHistory } from "../../align/history.ts";
import { checkModelFolder } from "../../align/model-folder.ts";
import { UsageError } from "../../errors.ts";
import { note, print } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { INPUT } from "../common-options.ts";
import { text, toggle } from "../options.ts";
import { readWholeInput, refreshReport } from "../output.ts";
import { checkTrainOptions, OPTIONS } from "./options.ts";
import { trainAligner } from "./train.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

const OUTCOMES: Record<TrainingHistory["status"], string> = {
  finished: "Finished.",
  "stopped early": "Stopped early, as the validation loss no longer fell.",
  paused: "Paused. The same command resumes.",
};

export const command = wholeCommand({
  about: "train a headline generator with UAM's head, or fit the head on a summarizer; needs no gold links",
  arguments: { "[train]": 'records with a "source" and a "reference"; "-" or nothing for stdin' },
  options: {
    valid: text("records to pick the best weights by, and to stop early on", "<file>"),
    json: toggle("print the training history as one line"),
    ...OPTIONS,
    ...INPUT,
  },
  async run({ valid: validFile, ...options }, input = "-") {
    const { out, ...reading } = options;
    checkTrainOptions(options);
    if (input === "-" && validFile === "-")
      throw new UsageError("Only one input can be stdin. Name a file for the other.");
    checkModelFolder(out);
    const valid = validFile === undefined ? undefined : await readWholeInput(validFile, { fields: options.fields });
    const records = await readWholeInput(input, reading);

    const stop = new AbortController();
    function pause(): void {
      // A second signal then ends the process at once.
      for (const signal of STOP_SIGNALS) process.off(signal, pause);
      note("Saving, then stopping.");
      process.exitCode = 130;
      stop.abort();
    }
    for (const signal of STOP_SIGNALS) process.on(signal, pause);
    const history = await trainAligner(records, { ...options, valid, signal: stop.signal });
    const outcome = `${OUTCOMES[history.status]} ${out} holds the model of step ${history.savedStep}.`;
    await print(options.json ? JSON.stringify(history) : outcome);
    await refreshReport(out);
  },
});
