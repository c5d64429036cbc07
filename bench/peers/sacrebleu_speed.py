"""Times sacreBLEU, and returns its score of each record and of each system."""

import itertools
import json
import sys
import time
from functools import partial

from sacrebleu import BLEU, CHRF

request = json.load(sys.stdin)
records = request["records"]
kind, per_sentence = {"bleu": (partial(BLEU, force=True), {"effective_order": True}), "chrf": (CHRF, {})}[request["metric"]]

# One object serves all records, which is faster than the sentence functions and gives the same.
start = time.perf_counter()
metric = kind(**per_sentence)
summaries = [metric.sentence_score(record["summary"], record["references"]).score for record in records]
seconds = time.perf_counter() - start

systems = {}
for system in {record["system"] for record in records}:
    own = [record for record in records if record["system"] == system]
    streams = list(itertools.zip_longest(*(record["references"] for record in own)))
    systems[system] = kind().corpus_score([record["summary"] for record in own], streams).score

print(json.dumps({"seconds": seconds, "summaries": summaries, "systems": systems}))
