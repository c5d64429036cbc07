import { option } from "../../errors.ts";
import { PREDICTOR_FORMAT } from "../../quality/predictors/predictor.ts";
import { shortfallsOf } from "../../quality/predictors/shortfall.ts";
import { rougeSignature } from "../../quality/rouge/settings.ts";
import { namesOf } from "../../runs/manifest.ts";
import { saveStored } from "../../runs/write-whole.ts";
import { note } from "../../terminal/output.ts";
import { VERSION } from "../../version.ts";
import { INPUT_ARGUMENT, wholeCommand } from "../command.ts";
import { FRAMING, INPUT, OUTPUT, SAVING } from "../common-options.ts";
import { MODEL_FEATURES, MODEL_METRICS, ROUGE } from "../measure/options.ts";
import { settingsOf, text } from "../options.ts";
import { checkSavePath, deliver, readWholeInput } from "../output.ts";
import { OPTIONS } from "./plan.ts";
import { formatFit } from "./text.ts";
import { fitWithSource } from "./with-source.ts";

const SETTINGS = {
  selection: text("choose the subset and refit on these records (default: halve the topics)", "<file>"),
  ...OPTIONS,
  ...ROUGE,
  ...MODEL_METRICS,
  ...FRAMING,
};

export const command = wholeCommand({
  about: "fit a predictor of a human score, and test it on held-out systems and topics",
  arguments: INPUT_ARGUMENT,
  options: { ...SAVING, ...SETTINGS, ...MODEL_FEATURES, ...INPUT, ...OUTPUT },
  writes: { isResult: ({ format }) => format === PREDICTOR_FORMAT },
  report: () => import("./report.ts"),
  async run(options, input = "-") {
    const { json, csv, out, save, fields, targets: humanColumns = [], repeats, seed } = options;
    checkSavePath(options);
    const records = await readWholeInput(input, { ...options, humanColumns });
    const selection =
      options.selection === undefined ? undefined : await readWholeInput(options.selection, { fields, humanColumns });
    const result = await fitWithSource(records, { ...options, selection });

    const { predictor, predictions } = result;
    const ofMetrics = Object.values(predictor.metrics ?? {}).map((metric) => metric.models);
    const models = Object.assign(predictor.model ? { summarizer: predictor.model } : {}, ...ofMetrics);
    const method = `method:${predictor.method}|repeats:${repeats}|seed:${seed}`;
    const signature = [...namesOf(models), method, rougeSignature(predictor.settings), `sumscope:${VERSION}`].join("|");
    if (save !== undefined) saveStored(predictor, save);
    const run = {
      input,
      records: [...records, ...(selection ?? [])],
      description: { command: "fit", settings: settingsOf(SETTINGS, options), signature, models },
      results: [predictor],
      files: { "predictor.json": predictor, "held-out.json": { predictions } },
    };
    await deliver(run, options, `${formatFit(result)}\nSignature: ${signature}`);
    if (json || csv) for (const shortfall of shortfallsOf(predictor)) note(shortfall);
    if (save !== undefined) note(`Wrote ${save}`);
    else if (out === undefined && !json && !csv) note(`Add ${option("save", "FILE")} to keep this predictor.`);
  },
});
