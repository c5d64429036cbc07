// What a summarizer says of the languages that it is told, which only mBART is.
import { option, UsageError } from "../../errors.ts";
import { type Observer, warn } from "../../observer.ts";
import type { Languages, Network } from "../families/network.ts";

const KEYS = ["sourceLanguage", "summaryLanguage"] as const;

export function refuseIdleLanguages(name: string, network: Network | undefined, asked: Languages): void {
  const idle = KEYS.find((key) => asked[key] !== undefined && !network?.languages);
  if (idle) throw new UsageError(`${name} takes no language code, as only mBART does. Drop ${option(idle)}.`);
}

/** Names the languages unless the user chose both, and returns those that are not the checkpoint's own. */
export function announceLanguages(name: string, network: Network, options: Languages & Observer): Languages {
  if (!network.languages) return {};
  const { chosen, own } = network.languages;
  const unset = KEYS.filter((key) => options[key] === undefined).map((key) => option(key));
  if (unset.length > 0) {
    const { sourceLanguage: from, summaryLanguage: to } = chosen;
    const message = `${name} is told that the source is in ${from} and the summary in ${to}. To change that, set ${unset.join(" or ")}.`;
    if (from === to) options.onNote?.(message);
    else warn(options, message);
  }
  return Object.fromEntries(KEYS.filter((key) => chosen[key] !== own[key]).map((key) => [key, chosen[key]]));
}
