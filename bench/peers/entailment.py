"""For each source and summary, the probability that the first does not entail the second."""

import json
import sys

import torch
import transformers

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

request = json.load(sys.stdin)
torch.set_num_threads(request["threads"])
tokenizer = transformers.AutoTokenizer.from_pretrained(request["model"])
model = transformers.AutoModelForSequenceClassification.from_pretrained(request["model"], dtype=torch.float32).eval()

doubts = []
with torch.inference_mode():
    for source, summary in request["pairs"]:
        inputs = tokenizer(source, summary, truncation="only_first", max_length=1024, return_tensors="pt")
        doubts.append(1 - model(**inputs).logits[0].double().softmax(-1)[model.config.label2id["entailment"]].item())
print(json.dumps(doubts))
