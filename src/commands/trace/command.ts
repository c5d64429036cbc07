import type { Traced } from "../../explain/tracing/traced.ts";
import { print, printable } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { excerptOf } from "../explain/report.ts";
import { toggle, whole } from "../options.ts";
import { refreshReport } from "../output.ts";
import { onlyResult } from "../report/content.ts";
import { formatMemorised, formatPhrases } from "./text.ts";
import { OPTIONS, trace } from "./trace.ts";

export const command = wholeCommand({
  about: "find a run's PT and FT phrases, and its references, in training text",
  arguments: { "<run>": "a run folder of explain" },
  options: {
    ...OPTIONS,
    top: { ...whole("how many phrases and references to print", 1), default: 20 },
    json: toggle("print everything as one line of JSON"),
  },
  writes: { isResult: ({ corpora, phrases }) => Array.isArray(corpora) && Array.isArray(phrases) },
  report: async () => ({ gather: (run) => onlyResult<Traced>(run, [], (traced) => ({ traced: excerptOf(traced) })) }),
  async run(options, folder) {
    const { top, modes, json } = options;
    const result = await trace(folder, options);
    const parts = [formatPhrases(result, top, modes), formatMemorised(result, top), `Signature: ${result.signature}`];
    await print(json ? JSON.stringify(result) : printable(parts.join("\n\n")));
    await refreshReport(folder);
  },
});
