"""Times a classifier's passes over pairs in Transformers, one at a time and in batches sorted by length.

Reads {model, groups: [[[text, pair]]], threads} on stdin, and prints one line of JSON.
"""

import json
import resource
import sys
import time

import torch
import transformers

request = json.load(sys.stdin)
torch.set_num_threads(request["threads"])
tokenizer = transformers.AutoTokenizer.from_pretrained(request["model"])
model = transformers.AutoModelForSequenceClassification.from_pretrained(request["model"], dtype=torch.float32).eval()


@torch.inference_mode()
def logits_of(pairs):
    encoded = tokenizer(*map(list, zip(*pairs)), padding=True, truncation=True, max_length=512, return_tensors="pt")
    return model(**encoded, output_hidden_states=True).logits.tolist()


def timed(pairs, size):
    start = time.perf_counter()
    order = sorted(range(len(pairs)), key=lambda i: len(tokenizer(*pairs[i]).input_ids))
    logits = [row for at in range(0, len(order), size) for row in logits_of([pairs[i] for i in order[at:at + size]])]
    return time.perf_counter() - start, [row for _, row in sorted(zip(order, logits))]


logits_of(request["groups"][0][:1])
groups = [min(timed(pairs, size) for size in (1, 8)) for pairs in request["groups"]]
peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps({"groups": [{"seconds": seconds, "logits": logits} for seconds, logits in groups], "peak": peak}))
