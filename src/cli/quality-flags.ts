import type { Command } from "commander";
import { MULTI_REFERENCE, PROFILE_NAMES, SENTENCE_RULES } from "../quality/rouge/settings.ts";
import { choice, wholeNumber } from "./flags.ts";

/** The flags that say how text becomes ROUGE scores. Their names are those of `RougeSettings`. */
export function addRougeFlags(command: Command): Command {
  return command
    .addOption(choice("--profile <name>", "whose numbers to give", PROFILE_NAMES).default("rouge155"))
    .option("--stem", "stem words (default: only for rouge155)")
    .option("--no-stem", "do not stem")
    .option("--no-exceptions", "stem without WordNet's irregular forms, as broken ROUGE-1.5.5 installs do")
    .option("--remove-stopwords", "drop the words on ROUGE-1.5.5's stop list")
    .option("--max-words <n>", "cut summaries and references to n words", wholeNumber(0))
    .option("--max-bytes <n>", "cut summaries and references to n bytes", wholeNumber(0))
    .addOption(choice("--multi-reference <rule>", "pool the references or keep the best one", MULTI_REFERENCE))
    .addOption(
      choice(
        "--sentences <rule>",
        "auto also splits within lines, and markers at <t>, <n> and <q>",
        SENTENCE_RULES,
      ).default("lines"),
    )
    .option("--drop-reasoning", "leave out <think> blocks");
}

const METRIC_FLAGS = "Metrics that need a model:";

/** Their names are those of `ModelMetricOptions`. None has a default, since one that no metric uses is refused. */
export function addMetricFlags(command: Command): Command {
  return command
    .optionsGroup(METRIC_FLAGS)
    .option("--checker <name>", "the entailment model of support and coverage (default: that of ground)")
    .option(
      "--facts-from <field>",
      "for coverage: keyFacts, references or source (default: the first that a record has)",
    )
    .option("--encoder <name>", "BERTScore's model (default: bert-score's for the language; roberta-large for en)")
    .option("--encoder-layer <n>", "the layer that BERTScore compares (default: bert-score's)", wholeNumber(0))
    .option("--lang <code>", "the language, which chooses BERTScore's model and baseline (default: en)")
    .option("--idf", "weigh BERTScore's tokens by their rarity among the references of the whole input")
    .option("--rescale", "rescale BERTScore, so that unrelated sentences score about 0");
}

export function hasMetricFlags(command: Command): boolean {
  const flags = command.options.filter(({ helpGroupHeading }) => helpGroupHeading === METRIC_FLAGS);
  return flags.some((flag) => command.getOptionValue(flag.attributeName()) !== undefined);
}
