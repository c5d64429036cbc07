"""Trains a LoRA adapter with PEFT, one pair a step, and saves it with its tokenizer as a trainer would.

Reads {base, pairs: [{source, summary}], threads, out} on stdin, and prints each step's loss as one line of JSON.
"""

import json
import sys

import hub_model
import peft
import torch

request = json.load(sys.stdin)
model, tokenizer, prefix, _ = hub_model.load(request["base"], request["threads"])
torch.manual_seed(0)
task = "SEQ_2_SEQ_LM" if model.config.is_encoder_decoder else "CAUSAL_LM"
model = peft.get_peft_model(model, peft.LoraConfig(task_type=task, r=8, lora_alpha=16, target_modules="all-linear"))
optimizer = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], lr=1e-3)

losses = []
for pair in request["pairs"]:
    ids = hub_model.encode(tokenizer, prefix + pair["source"])
    summary = tokenizer(pair["summary"], add_special_tokens=False).input_ids + [tokenizer.eos_token_id]
    loss = -hub_model.forced(model, ids, summary)[range(len(summary)), summary].mean()
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    losses.append(loss.item())

model.save_pretrained(request["out"])
tokenizer.save_pretrained(request["out"])
print(json.dumps(losses))
