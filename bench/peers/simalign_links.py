"""Aligns pairs with SimAlign's defaults (multilingual BERT, layer 8, subwords), and times it once the model is loaded.

Reads {pairs: [[source, summary]], matchings, threads} on stdin, and prints one line of JSON. `matchings` has SimAlign's
letters: a for Argmax, i for Itermax and m for Match.
"""

import json
import sys
import time

import torch
import transformers
from simalign import SentenceAligner

transformers.logging.set_verbosity_error()
request = json.load(sys.stdin)
torch.set_num_threads(request["threads"])
aligner = SentenceAligner(model="google-bert/bert-base-multilingual-cased", matching_methods=request["matchings"])
aligner.get_word_aligns(*request["pairs"][0])

start, cpu = time.perf_counter(), time.process_time()
links = [aligner.get_word_aligns(source, summary) for source, summary in request["pairs"]]
print(json.dumps({"seconds": time.perf_counter() - start, "cpuSeconds": time.process_time() - cpu, "links": links}))
