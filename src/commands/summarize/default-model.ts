// Apart from summarize.ts, since every command's flags import it, and light commands must not import the models.
export const DEFAULT_SUMMARIZER = "facebook/bart-large-cnn";
