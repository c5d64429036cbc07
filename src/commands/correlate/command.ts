import type { RankingRow } from "../../report/data.ts";
import { formatPercent } from "../../terminal/format.ts";
import { note } from "../../terminal/output.ts";
import { VERSION } from "../../version.ts";
import { INPUT_ARGUMENT, wholeCommand } from "../command.ts";
import { INPUT, OUTPUT } from "../common-options.ts";
import { settingsOf } from "../options.ts";
import { deliver, readWholeInput } from "../output.ts";
import { wholeResults } from "../report/content.ts";
import { correlate, OPTIONS } from "./correlate.ts";
import { caveatOn, formatRanking } from "./text.ts";

export const command = wholeCommand({
  about: "rank metrics by their correlation with human scores",
  arguments: INPUT_ARGUMENT,
  options: { ...OPTIONS, ...INPUT, ...OUTPUT },
  writes: { isResult: (line) => "coefficient" in line && "metric" in line },
  report: async () => ({
    async gather(run) {
      const { items, ...counts } = await wholeResults<RankingRow>(run, ["human", "level", "coefficient", "metric"]);
      return { ...counts, views: { rankings: items } };
    },
  }),
  async run(options, input = "-") {
    const records = await readWholeInput(input, { ...options, humanColumns: options.human ?? [] });
    const rankings = correlate(records, options);

    const { levels, interval, test, confidence, resample, resamples, seed } = options;
    const draws = interval === "bootstrap" || test === "permutation" ? `|${resample}:${resamples}|seed:${seed}` : "";
    const signature = `interval:${interval}|confidence:${confidence}|test:${test}${draws}|sumscope:${VERSION}`;
    const legend = `Intervals are ${formatPercent(confidence)}. Each p is two-sided and uncorrected.`;
    const notes = levels.flatMap((level) => caveatOn(level, interval) ?? []);
    if (options.json || options.csv) for (const caveat of notes) note(caveat);
    const description = { command: "correlate", settings: settingsOf(OPTIONS, options), signature, notes };
    const results = rankings.flatMap(({ metrics, ...ranking }) => metrics.map((metric) => ({ ...ranking, ...metric })));
    const parts = [...rankings.map((each) => formatRanking(each, interval)), `${legend}\nSignature: ${signature}`];
    await deliver({ input, records, description, results }, options, parts.join("\n\n"));
  },
});
