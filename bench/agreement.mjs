// One source under a model here and in Transformers.

export const TOLERANCE = 1e-3;

/** Log-probabilities are compared along Transformers' summary: its own token's, and the likeliest tokens'. */
export async function gapsOf(model, input, expected) {
  const gaps = [];
  await model.distributions([queryOf(input, expected.summary)], (logProbs, _, step) => {
    gaps.push(Math.abs(logProbs[expected.summary[step]] - expected.logProbs[step]));
    expected.topTokens[step].forEach((token, i) => {
      gaps.push(Math.abs(logProbs[token] - expected.topLogProbs[step][i]));
    });
  });
  return gaps;
}

const queryOf = (input, summary) => ({ input, summary, steps: [...summary.keys()] });

export async function compare(model, source, expected, id) {
  const input = model.frame(source);
  const summary = await model.generate(input, model.generation);
  const gaps = await gapsOf(model, input, expected);
  const sameSummary = `${summary}` === `${expected.summary}` && model.tokenizer.decode(summary).text === expected.text;
  if (!sameSummary) {
    const scores = await model.logProbs([summary, expected.summary].map((tokens) => queryOf(input, tokens)));
    const [ours, theirs] = scores.map(
      (each) => `${each.reduce((a, b) => a + b).toFixed(4)} over ${each.length} tokens`,
    );
    console.log(`${model.name}, ${id}: our summary scores ${ours}, and Transformers' ${theirs}.`);
  }
  return { sameIds: `${input.ids}` === `${expected.ids}`, sameSummary, gaps };
}
