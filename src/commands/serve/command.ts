import { note, print } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { SUMMARIZER } from "../common-options.ts";
import { OPTIONS as EXPLAINING } from "../explain/options.ts";
import { CHECKER, COEFFICIENTS, METHOD } from "../ground/options.ts";
import { group, whole } from "../options.ts";

const { lm, preset, otherModel, layer, steps, occlude } = EXPLAINING;

export const command = wholeCommand({
  about: "open the live workbench: explain, check and edit a summary in the browser",
  options: {
    port: { ...whole("on 127.0.0.1; 0 takes any free one", 0, 65535), default: 7860 },
    ...group("As for ground and cover", { ...CHECKER, ...METHOD, ...COEFFICIENTS }),
    ...group("As for explain", { lm, preset, otherModel, layer, steps, occlude }),
    ...SUMMARIZER,
  },
  async run({ port, onNote, onWarning, onProgress, ...settings }) {
    const { serve } = await import("../../server/serve.ts");
    const thread = new URL("./thread.js", import.meta.url);
    await print(await serve(thread, settings, port, { onNote, onWarning, onProgress }));
    note("The workbench is ready at that address, and loads each model at its first use. Ctrl-C stops it.");
  },
});
