"""Scores summaries with bert-score's defaults, and times it, with the loading of the model but not of Python's modules.

Reads {model, records: [{summary, references}], idf, rescale, threads} on stdin, and prints one line of JSON.
"""

import json
import sys
import time
from pathlib import Path

import bert_score
import torch
import transformers

transformers.logging.set_verbosity_error()
request = json.load(sys.stdin)
torch.set_num_threads(request["threads"])
summaries, references = ([record[field] for record in request["records"]] for field in ("summary", "references"))

# Its tables know a model only by the name without an owner.
name = request["model"].split("/")[-1]
baseline = Path(bert_score.__file__).parent / "rescale_baseline" / "en" / f"{name}.tsv"
start = time.perf_counter()
scores = bert_score.score(
    summaries, references, model_type=request["model"], num_layers=bert_score.utils.model2layers[name], lang="en",
    idf=request["idf"], rescale_with_baseline=request["rescale"], baseline_path=baseline)
print(json.dumps({"seconds": time.perf_counter() - start, "scores": torch.stack(scores, 1).tolist()}))
