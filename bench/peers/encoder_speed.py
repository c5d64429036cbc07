"""Times a classifier's passes over pairs: in PyTorch, in two precisions, and as an 8-bit export in ONNX Runtime.

Reads {model, groups: [[[text, pair]]], threads} on stdin, and prints one line of JSON. Times are the processor's.
"""

import json
import sys
import tempfile
import time

import onnxruntime
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic

request = json.load(sys.stdin)
torch.set_num_threads(request["threads"])
tokenizer = transformers.AutoTokenizer.from_pretrained(request["model"])
NAMES = ["input_ids", "attention_mask"]


def load(dtype):
    return transformers.AutoModelForSequenceClassification.from_pretrained(request["model"], dtype=dtype).eval()


def encode(pairs):
    encoded = tokenizer(*map(list, zip(*pairs)), padding=True, truncation=True, max_length=512, return_tensors="pt")
    return {name: encoded[name] for name in NAMES}


def in_pytorch(dtype):
    model = load(dtype)
    return torch.inference_mode()(lambda pairs: model(**encode(pairs)).logits.tolist())


def in_onnx():
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = request["threads"]
    with tempfile.TemporaryDirectory() as folder:
        whole, small = f"{folder}/whole.onnx", f"{folder}/small.onnx"
        axes = {name: {0: "batch", 1: "time"} for name in NAMES}
        example = tuple(encode(request["groups"][0][:2]).values())
        torch.onnx.export(load(torch.float32), example, whole, input_names=NAMES, dynamic_axes=axes, dynamo=False)
        quantize_dynamic(whole, small, weight_type=QuantType.QInt8, op_types_to_quantize=["MatMul"])
        session = onnxruntime.InferenceSession(small, options)
    return lambda pairs: session.run(None, {name: x.numpy() for name, x in encode(pairs).items()})[0].tolist()


def timed(logits_of, pairs, size):
    start = time.process_time()
    order = sorted(range(len(pairs)), key=lambda i: len(tokenizer(*pairs[i]).input_ids))
    logits = [row for at in range(0, len(order), size) for row in logits_of([pairs[i] for i in order[at : at + size]])]
    return {"seconds": time.process_time() - start, "logits": [row for _, row in sorted(zip(order, logits))]}


def measure(logits_of):
    logits_of(request["groups"][0][:1])
    runs = [[timed(logits_of, pairs, size) for size in (1, 8)] for pairs in request["groups"]]
    return [min(each, key=lambda run: run["seconds"]) for each in runs]


peers = {"float32": lambda: in_pytorch(torch.float32), "bfloat16": lambda: in_pytorch(torch.bfloat16), "onnx": in_onnx}
print(json.dumps({name: measure(make()) for name, make in peers.items()}))
