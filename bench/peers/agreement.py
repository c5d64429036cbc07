"""What Transformers computes for each source: its ids, its summary, and log-probabilities along that summary.

Reads {model, sources, maxTokens, top, threads, gradients?} on stdin, and prints one line of JSON.
"""

import json
import sys

import hub_model

request = json.load(sys.stdin)
model, tokenizer, prefix, settings = hub_model.load(request["model"], request["threads"])


def describe(source):
    ids = hub_model.encode(tokenizer, prefix + source, truncation=True, max_length=request["maxTokens"])
    summary = hub_model.generate(model, ids, settings)
    rows = hub_model.log_probs(model, ids, summary)
    top = rows.topk(request["top"])
    return {
        "ids": ids,
        "summary": summary,
        "text": tokenizer.decode(summary, skip_special_tokens=True, clean_up_tokenization_spaces=False).strip(),
        "logProbs": rows[range(len(summary)), summary].tolist(),
        "topTokens": top.indices.tolist(),
        "topLogProbs": top.values.tolist(),
        **({"gradient": hub_model.input_gradient(model, ids, summary)} if request.get("gradients") else {}),
    }


print(json.dumps([describe(source) for source in request["sources"]]))
