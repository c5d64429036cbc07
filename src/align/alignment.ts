// What `align run` and `align eval` write. It imports only types, so that a browser page can import it.
import type { Estimate } from "../stats/estimate.ts";
import type { Span } from "../text/span.ts";

/** `contextual` reads an encoder, and the others a summarizer. */
export type AlignMethod =
  "contextual" | "combined" | "uam" | "attention" | "shifted-attention" | "input-gradient" | "string-match";

/** A run of characters between white space, as the Pharaoh format counts words. */
export interface Word extends Span {
  text: string;
}

export interface Link {
  /** An index into `sourceWords`. */
  source: number;
  /** An index into `summaryWords`. */
  summary: number;
  /** From 0 to 1. */
  score: number;
}

export interface MatrixRow {
  /** A summary word, the step that ends the summary, or one of UAM's null steps after it. */
  kind: "word" | "end" | "null";
  /** The word, `<eos>` or `<null>`. */
  label: string;
  /** One for each column, from 0 to 1. */
  weights: number[];
  /** The column that the row links to, if any. */
  pick: number | null;
  /** Any further columns that it links to. Only `contextual` has them. */
  otherPicks?: number[];
}

export interface Matrix {
  /** The source words that the model read: `sourceWords`, or the first of them if the source was cut. */
  columns: string[];
  /** One for each of `summaryWords`, then any steps after them. */
  rows: MatrixRow[];
}

/** What `align run` adds to a record. */
export interface Alignment {
  /** The record's field that was aligned. A generated summary is put in `summary`. */
  aligned: "summary" | "reference";
  /** The method behind `links` and `omitted`. */
  method: AlignMethod;
  sourceWords: Word[];
  summaryWords: Word[];
  /** In the order of the summary's words. Only `contextual` may give a word more than one. */
  links: Link[];
  /** The indices of the source words that the model read, and that no summary word links to. */
  omitted: number[];
  /** If the source was cut: how many of the last `sourceWords` the model did not read. */
  unreadWords?: number;
  /** Whether the model saw less than the whole source. */
  truncated: boolean;
  /** On request, for every method that the model allows. */
  matrices?: Partial<Record<AlignMethod, Matrix>>;
}

/** Intervals are 95%, from resampling records. */
export interface MethodMeasures {
  /** Of the summary words that have a gold link, the share linked to a right source word. */
  byPosition: Estimate;
  /** The same, but any occurrence of a right word counts. */
  byType: Estimate;
  /** By position, over the summary words whose gold links all go to words spelt differently. */
  differentWords: Estimate;
  /** Alignment error rate (Och and Ney 2003). Lower is better. */
  errorRate: Estimate;
  /** The share of links that return to a source word already linked. */
  repeatedLinks: Estimate;
  /** The number of source words over which a row's weight is spread, as its perplexity. 1 is sharpest. */
  spread: Estimate;
}

/** The one result of `align eval`. */
export interface AlignmentEvaluation {
  records: number;
  /** How many records brought their own `alignment`. The others' gold is the words that occur once in the source. */
  recordsWithGold: number;
  /** Summary words that have a gold link, and those of them that `differentWords` counts. */
  words: number;
  differentWords: number;
  /** Each method's `byPosition.value`. */
  accuracy: Partial<Record<AlignMethod, number | null>>;
  methods: Partial<Record<AlignMethod, MethodMeasures>>;
  /** For a model that learned its null steps, over the records with their own gold. */
  nullSteps?: {
    /** The share of null steps that pick a source word with no gold link. */
    onDeleted: Estimate;
    /** The same for steps that pick a source token at random. */
    chance: Estimate;
    /** The share of source words with no gold link that some null step picks. */
    deletedCovered: Estimate;
  };
}

/** All the columns that a row links to, in order. */
export function picksOf({ pick, otherPicks = [] }: Pick<MatrixRow, "pick" | "otherPicks">): number[] {
  return pick === null ? [] : [pick, ...otherPicks].sort((a, b) => a - b);
}
