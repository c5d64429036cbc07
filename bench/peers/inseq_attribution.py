"""Times one of Inseq's methods, with its baseline and target function set to match Sumscope's.

Reads {model, method, layer, steps, text, ids, baseline, summaryText, summary, threads, mostSeconds} on stdin, and
prints one line of JSON. If all target tokens would take over mostSeconds, the middle one is timed and scaled.
"""

import json
import resource
import sys
import time

import inseq
import torch
import transformers

METHODS = {
    ("occlusion", "embeddings"): "occlusion",
    ("input-gradient", "encoder"): "layer_gradient_x_activation",
    ("input-gradient", "embeddings"): "input_x_gradient",
    ("integrated-gradients", "encoder"): "layer_integrated_gradients",
    ("integrated-gradients", "embeddings"): "integrated_gradients",
}
ENCODER_OUTPUT = {"t5": "encoder.final_layer_norm", "bart": "model.encoder.layers.11.final_layer_norm"}
# By default every step is in one batch, which does not fit in memory for BART.
ROWS_IN_A_BATCH = 2048

transformers.logging.disable_progress_bar()
request = json.load(sys.stdin)
torch.set_num_threads(request["threads"])
model = inseq.load_model(request["model"], "dummy", device="cpu", model_kwargs={"dtype": torch.float32})
causal = not model.is_encoder_decoder
layer = {"target_layer": ENCODER_OUTPUT[model.model.config.model_type]} if request["layer"] == "encoder" else {}
model.attribution_method.unhook()
model.attribution_method = inseq.attr.FeatureAttribution.load(
    METHODS[request["method"], request["layer"]], attribution_model=model, **layer
)

if layer:
    # Inseq 0.7.1 drops the ids that Captum passes to a layer method, so that the baseline is never encoded and every
    # integrated gradient is 0. This hands them on.
    model.attribution_method.method.forward_func = lambda ids, embeds, _, *rest: model(ids, embeds, ids, *rest)

own_encode = model.encode


def encode(texts, as_targets=False, **options):
    batch = own_encode(texts, as_targets=as_targets, **options)
    ids = batch.input_ids[0].tolist()
    if (causal or not as_targets) and ids[: len(request["ids"])] == request["ids"]:
        # A decoder-only model's input goes on with the summary.
        batch.baseline_ids = torch.tensor([request["baseline"] + ids[len(request["ids"]) :]])
    return batch


model.encode = encode
assert own_encode([request["text"]]).input_ids[0].tolist() == request["ids"], "the sources' tokens differ"
count = len(request["summary"])


def target_for(text):
    """The text to attribute after a source, and the place in it of the summary's first token."""
    target = text + request["summaryText"] if causal else request["summaryText"]
    ids = own_encode([target], as_targets=not causal).input_ids[0].tolist()
    first = len(ids) - count - (0 if causal else 1)
    assert ids[first : first + count] == request["summary"], "the summaries' tokens differ"
    return target, first


def attribute(text, start, end):
    """The seconds taken, and each target token's scores."""
    options = {}
    if request["method"] == "integrated-gradients":
        options = {"n_steps": request["steps"], "internal_batch_size": ROWS_IN_A_BATCH // len(request["ids"])}
    target, first = target_for(text)
    began = time.perf_counter()
    output = model.attribute(
        text,
        target,
        attr_pos_start=first + start,
        attr_pos_end=first + end,
        attributed_fn="probability",
        attributed_fn_args={"logprob": True},
        attribution_args=options,
        show_progress=False,
    )
    seconds = time.perf_counter() - began
    scores = output[0].target_attributions[: len(request["ids"])] if causal else output[0].source_attributions
    scores = scores.sum(-1) if scores.dim() == 3 else scores
    return seconds, dict(zip(range(start, end), scores.T.tolist()))


attribute("Warm up.\n", 0, 1)
middle = count // 2
seconds, scores = attribute(request["text"], middle, middle + 1)
if seconds * count > request["mostSeconds"]:
    seconds *= count
else:
    seconds, scores = attribute(request["text"], 0, count)

peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps({"seconds": seconds, "scores": scores, "peak": peak}))
