import type { Faithfulness } from "../../explain/faithfulness/table.ts";
import { print, printable } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { MACHINE } from "../common-options.ts";
import { model, toggle } from "../options.ts";
import { refreshReport } from "../output.ts";
import { onlyResult } from "../report/content.ts";
import { faithfulness } from "./faithfulness.ts";
import { OPTIONS } from "./plan.ts";
import { formatFaithfulness } from "./text.ts";

export const command = wholeCommand({
  about: "compare a run's attribution methods, by displaying or removing what each picks",
  arguments: { "<run>": "a run folder of explain" },
  options: {
    json: toggle("print the tables as one line of JSON"),
    model: model("where the run's summarizer is now, if it has moved"),
    ...OPTIONS,
    ...MACHINE,
  },
  writes: { isResult: ({ settings, costs }) => Array.isArray(settings) && Array.isArray(costs) },
  report: async () => ({ gather: (run) => onlyResult<Faithfulness>(run, [], (faithfulness) => ({ faithfulness })) }),
  async run(options, folder) {
    const result = await faithfulness(folder, options);
    await print(options.json ? JSON.stringify(result) : printable(formatFaithfulness(result)));
    await refreshReport(folder);
  },
});
