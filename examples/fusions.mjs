// Lists the tokens of an `explain` run that need two sentences of the source. Usage: node examples/fusions.mjs RUN
import { readRecords } from "sumscope";

for await (const { record, error } of readRecords(process.argv[2])) {
  if (error) throw error;
  const { id, source, sentences, decisions } = record;
  for (const { text, sentenceP, fusion } of decisions.filter(({ fusion }) => fusion)) {
    console.log(`${id}: "${text}" has ${fusion.p.toFixed(2)} from both sentences`);
    for (const i of fusion.sentences) {
      console.log(`  ${sentenceP[i].toFixed(2)} from: ${source.slice(sentences[i].start, sentences[i].end)}`);
    }
  }
}
