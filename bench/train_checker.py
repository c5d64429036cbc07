"""Trains the default checker's LoRA adapter, on the top layers of DeBERTa, from the states below them.

Usage: python bench/train_checker.py LESSONS OUT [START]
LESSONS is the folder that make-checker-lessons.mjs wrote for a round. The second round starts from the first one's OUT,
and writes assets/checker-1. Each takes 30 to 45 minutes on one core with bfloat16.
"""

import json
import math
import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from safetensors.torch import load_file, save_file

BASE, REVISION = "MoritzLaurer/deberta-v3-large-zeroshot-v2.0", "cf44676c28ba7312e5c5f8f8d2c22b3e0c9cdae2"
LAYERS, WIDTH, HEADS, BUCKETS, REACH = range(16, 24), 1024, 16, 256, 512
MODULES = [f"attention.self.{role}_proj" for role in ("query", "key", "value")]
MODULES += ["attention.output.dense", "intermediate.dense", "output.dense"]
WORKPLACE = "workplace"
LABELS = ["entailment", "neutral", "contradiction"]
RANK, ALPHA, RATE, BATCH = 8, 16, 5e-4, 8
# A workplace claim that is not right by this much, in log-odds, comes once more. The other sets' hardest are often mislabelled.
MARGIN = 1.5
# Labels are noisy, and a risk is of more use if the logits stay moderate.
SMOOTHING = 0.02
# Beside the verdict's loss: those of telling contradiction from neutral, and of marking the wrong tokens.
KIND_WEIGHT, TOKEN_WEIGHT = 0.3, 1.0

torch.manual_seed(0)
random.seed(0)
base = safe_open(hf_hub_download(BASE, "model.safetensors", revision=REVISION), "pt")


def stored(name):
    return base.get_tensor(name).float()


class Adapted(torch.nn.Module):
    def __init__(self, name):
        super().__init__()
        self.weight, self.bias = (stored(f"{name}.{part}").bfloat16() for part in ("weight", "bias"))
        outputs, inputs = self.weight.shape
        self.a = torch.nn.Parameter(torch.empty(RANK, inputs).uniform_(-1, 1) / math.sqrt(inputs))
        self.b = torch.nn.Parameter(torch.zeros(outputs, RANK))

    def forward(self, x, frozen=None):
        x = x.bfloat16()
        frozen = F.linear(x, self.weight, self.bias) if frozen is None else frozen
        return torch.addmm(frozen, x @ self.a.bfloat16().T, self.b.bfloat16().T, alpha=ALPHA / RANK)


def norm(name):
    gain, bias = stored(f"{name}.weight"), stored(f"{name}.bias")
    return lambda x: F.layer_norm(x, (WIDTH,), gain, bias, 1e-7)


def bucket_of(distance):
    exact, size = BUCKETS // 2, distance.abs()
    far = torch.ceil(torch.log(size / exact) / math.log((REACH - 1) / exact) * (exact - 1)) + exact
    return (torch.where(size <= exact, size, far).long() * distance.sign() + BUCKETS).clamp(0, 2 * BUCKETS - 1)


def skewed(x):
    """From [heads, time, 2 time] to [heads, time, time], where [i, j] is what was at [i, time - 1 - i + j]."""
    heads, time, _ = x.shape
    return x.flatten(1)[:, time - 1 : time - 1 + time * (2 * time - 1)].view(heads, time, -1)[..., :time]


def by_head(x):
    return x.view(len(x), HEADS, -1).transpose(0, 1)


POSITIONS = norm("deberta.encoder.LayerNorm")(stored("deberta.encoder.rel_embeddings.weight")).bfloat16()


class Layer(torch.nn.Module):
    """Transformers' layer gives the same results, but takes twice as long."""

    def __init__(self, number):
        super().__init__()
        self.name = f"deberta.encoder.layer.{number}"
        self.parts = torch.nn.ModuleList(Adapted(f"{self.name}.{module}") for module in MODULES)
        self.norms = [norm(f"{self.name}.{part}.LayerNorm") for part in ("attention.output", "output")]
        self.positions = [F.linear(POSITIONS, part.weight, part.bias) for part in self.parts[:2]]

    def forward(self, x, padding, rows):
        query, key, value, merge, widen, narrow = self.parts
        distances = torch.arange(2 * len(x)) - (len(x) - 1)
        rising, falling = bucket_of(distances), bucket_of(-distances)
        scale = (3 * WIDTH / HEADS) ** -0.5
        queries, keys = by_head(query(x) * scale), by_head(key(x))
        position_queries = by_head(query(POSITIONS[rising], self.positions[0][rising]) * scale)
        position_keys = by_head(key(POSITIONS[falling], self.positions[1][falling]))
        scores = torch.baddbmm(skewed(queries @ position_keys.mT) + padding, queries, keys.mT)
        scores = scores + skewed(keys @ position_queries.mT).mT.contiguous()
        read = (scores.softmax(-1) @ by_head(value(x))).transpose(0, 1).flatten(1)
        attended = self.norms[0](merge(read[rows]) + x[rows])
        return self.norms[1](narrow(F.gelu(widen(attended))) + attended)


class Top(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = torch.nn.ModuleList(map(Layer, LAYERS))
        self.pooler = stored("pooler.dense.weight"), stored("pooler.dense.bias")
        # The base has one label for both kinds of doubt, which start with half of it each.
        self.classifier = torch.nn.Linear(WIDTH, len(LABELS))
        self.classifier.weight.data = stored("classifier.weight")[[0, 1, 1]]
        self.classifier.bias.data = stored("classifier.bias")[[0, 1, 1]] - torch.tensor([1, 2, 2]).log()
        # This is not saved. It leaves the verdict on each token in its state, where the probe finds it.
        self.marker = torch.nn.Linear(WIDTH, 1)
        self.marker.weight.data.zero_()
        self.marker.bias.data.fill_(-2)

    def forward(self, states, first_of_claim):
        time = len(states)
        # Each new size costs a compilation.
        x = F.pad(states, (0, 0, 0, -time % 8))
        padding = torch.where(torch.arange(len(x)) < time, 0, -1e9).bfloat16()
        for layer in self.layers[:-1]:
            x = layer(x, padding, slice(None))
        x = self.layers[-1](x, padding, [0, *range(first_of_claim, time - 1)])
        return self.classifier(F.gelu(F.linear(x[0], *self.pooler))), self.marker(x[1:])[:, 0]


def is_sound(lesson):
    return lesson["label"] == "entailment"


def loss_of(top, lesson):
    states = torch.from_numpy(np.fromfile(lesson["file"].with_suffix(".f32"), np.float32)).view(-1, WIDTH)
    logits, marks = top(states, lesson["firstOfClaim"])
    doubt, label = logits[1:].logsumexp(0) - logits[0], lesson["label"]
    loss = F.binary_cross_entropy_with_logits(doubt, torch.tensor(SMOOTHING if is_sound(lesson) else 1 - SMOOTHING))
    if label in LABELS[1:]:
        loss = loss - KIND_WEIGHT * logits[1:].log_softmax(0)[LABELS.index(label) - 1]
    if lesson.get("marks"):
        loss = loss + TOKEN_WEIGHT * F.binary_cross_entropy_with_logits(marks, torch.tensor(lesson["marks"]).float())
    return loss, doubt.item()


def in_order(lessons):
    """Claims on one source come in fours, so that a batch tends to hold both sides of a minimal pair."""
    lessons = sorted(lessons, key=lambda lesson: (lesson["topic"], random.random()))
    runs = [lessons[at : at + 4] for at in range(0, len(lessons), 4)]
    return [lesson for run in random.sample(runs, len(runs)) for lesson in run]


def weigher(lessons):
    """Sound and wrong claims of each style weigh the same in all, so that a style tells nothing."""
    counts = Counter((lesson["style"], is_sound(lesson)) for lesson in lessons if lesson["set"] == WORKPLACE)

    def weight_of(lesson):
        if lesson["set"] != WORKPLACE:
            return 1
        style = lesson["style"]
        return (counts[style, True] + counts[style, False]) / 2 / counts[style, is_sound(lesson)]

    return weight_of


def train(top, lessons):
    optimizer = torch.optim.AdamW(top.parameters(), RATE, weight_decay=0.01, fused=True)
    queue, weight_of, rights, step = in_order(lessons), weigher(lessons), {}, 0
    while queue:
        batch, queue, step = queue[:BATCH], queue[BATCH:], step + 1
        for lesson in batch:
            loss, doubt = loss_of(top, lesson)
            (weight_of(lesson) * loss / BATCH).backward()
            if lesson.get("seen"):
                continue
            margin = -doubt if is_sound(lesson) else doubt
            rights.setdefault(lesson["set"], []).append(margin > 0)
            if lesson["set"] == WORKPLACE and margin < MARGIN:
                queue.insert(random.randint(len(queue) // 4, len(queue)), lesson | {"seen": True})
        optimizer.param_groups[0]["lr"] = RATE * min(step / 20, 1, 0.02 + 1.3 * len(queue) / len(lessons))
        torch.nn.utils.clip_grad_norm_(top.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
        if step % 40 == 0:
            print(f"{len(queue)} to go", {name: f"{np.mean(own):.2f}" for name, own in sorted(rights.items())}, flush=True)
            rights = {}


def adapter_of(top):
    """The trained tensors, by PEFT's names."""
    tensors = {f"classifier.{name}": value for name, value in top.classifier.named_parameters()}
    for layer in top.layers:
        for module, part in zip(MODULES, layer.parts):
            tensors |= {f"{layer.name}.{module}.lora_A.weight": part.a, f"{layer.name}.{module}.lora_B.weight": part.b}
    return {f"base_model.model.{name}": value.data for name, value in tensors.items()}


def save(top, out):
    out.mkdir(parents=True, exist_ok=True)
    halves = {name: value.half() for name, value in adapter_of(top).items()}
    save_file(halves, out / "adapter_model.safetensors")
    config = {
        "peft_type": "LORA",
        "task_type": "SEQ_CLS",
        "base_model_name_or_path": BASE,
        "revision": REVISION,
        "r": RANK,
        "lora_alpha": ALPHA,
        "target_modules": MODULES,
        "layers_to_transform": list(LAYERS),
        "modules_to_save": ["classifier"],
    }
    (out / "adapter_config.json").write_text(json.dumps(config, indent=2) + "\n")
    (out / "config.json").write_text(json.dumps({"id2label": dict(enumerate(LABELS))}, indent=2) + "\n")


if __name__ == "__main__":
    folder, out, *starts = map(Path, sys.argv[1:])
    top = Top()
    for start in starts:
        for name, value in load_file(start / "adapter_model.safetensors").items():
            adapter_of(top)[name].copy_(value)
    train(top, [json.loads(file.read_text()) | {"file": file} for file in sorted(folder.glob("*.json"))])
    save(top, out)
