"""Cites each sentence of some summaries with the ContextCite package, at its defaults, after a warm-up.

Reads {model, prompt, articles: [{parts, summary, spans}], ablations, threads} on stdin, and prints one line of JSON.
"""

import json
import sys
import time

import hub_model
import nltk

# The package fetches a sentence splitter when it is imported. It is given the sentences instead.
nltk.download = lambda *_: True

from context_cite import ContextCiter
from context_cite.context_partitioner import SimpleContextPartitioner

request = json.load(sys.stdin)
model, tokenizer, _, _ = hub_model.load(request["model"], request["threads"])


class Lines(SimpleContextPartitioner):
    def split_context(self):
        lines = self.context.split("\n")
        self._cache.update(parts=lines, separators=["\n"] * len(lines))


def cite(parts, summary, spans, ablations):
    start, usage = time.perf_counter(), time.process_time()
    context = "\n".join(parts)
    citer = ContextCiter(
        model, tokenizer, context, "", num_ablations=ablations, partitioner=Lines(context),
        prompt_template=request["prompt"].replace("{source}", "{context}"))
    # It would write a response of its own otherwise.
    citer._cache["output"] = citer._get_prompt_ids(return_prompt=True)[1] + summary
    scores = [citer.get_attributions(*span, verbose=False).tolist() for span in spans]
    return {"seconds": time.perf_counter() - start, "cpu": time.process_time() - usage, "scores": scores}


cite(["Warm."], "Up.", [(0, 3)], 4)
print(json.dumps([cite(**article, ablations=request["ablations"]) for article in request["articles"]]))
