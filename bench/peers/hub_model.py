"""Loads a summarizer in Transformers, with the task prefix and settings that its pipeline would apply. PEFT merges an adapter."""

import os.path

import torch
import transformers

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

CHAT_PROMPT = "Summarize the following text in a few sentences.\n\n"


def load(name, threads):
    torch.set_num_threads(threads)
    is_adapter = transformers.utils.find_adapter_config_file(name) is not None
    base = name
    if is_adapter:
        # Not every environment that uses this file has PEFT.
        import peft

        base = peft.PeftConfig.from_pretrained(name).base_model_name_or_path
    config = transformers.AutoConfig.from_pretrained(base)
    kind = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    model = kind.from_pretrained(base, dtype=torch.float32)
    if is_adapter:
        model = peft.PeftModel.from_pretrained(model, name).merge_and_unload()
    model.eval().requires_grad_(False)
    settings = dict((getattr(config, "task_specific_params", None) or {}).get("summarization", {}))
    if not config.is_encoder_decoder:
        settings = {"prefix": CHAT_PROMPT, "max_new_tokens": 256}
    prefix = settings.pop("prefix", "")
    has_tokenizer = not is_adapter or transformers.utils.has_file(name, "tokenizer_config.json")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name if has_tokenizer else base)
    if config.model_type == "mbart":
        start_as_trained(model.generation_config, tokenizer)
    return model, tokenizer, prefix, settings


def start_as_trained(config, tokenizer):
    """Gives an mBART's decoder the tokenizer's target language, unless its generation config names one."""
    if not {config.decoder_start_token_id, config.forced_bos_token_id} & set(tokenizer.lang_code_to_id.values()):
        first, last = tokenizer(text_target="").input_ids
        config.update(decoder_start_token_id=last, forced_bos_token_id=None if first == tokenizer.eos_token_id else first)


def inputs_of(model, ids):
    """LED's first token is global."""
    inputs = {"input_ids": torch.tensor([ids]), "attention_mask": torch.ones(1, len(ids), dtype=torch.long)}
    if model.config.model_type == "led":
        inputs["global_attention_mask"] = (torch.arange(len(ids)) == 0)[None].long()
    return inputs


def encode(tokenizer, text, **options):
    if not tokenizer.chat_template:
        return tokenizer(text, **options).input_ids
    ids, empty = (
        tokenizer.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True).input_ids
        for content in (text, "")
    )
    most = options.get("max_length", len(ids))
    if len(ids) <= most:
        return ids
    # The message is cut, and what the template puts after it stays.
    closing = len(os.path.commonprefix([ids[::-1], empty[::-1]]))
    return ids[: most - closing] + ids[-closing:]


def decoder_start(model, ids):
    """What the decoder reads before a summary."""
    if not model.config.is_encoder_decoder:
        return ids
    config = model.generation_config
    return [token for token in (config.decoder_start_token_id, config.forced_bos_token_id) if token is not None]


def generate(model, ids, settings):
    """The summary's tokens, without the decoder's start or the closing token."""
    output = model.generate(**inputs_of(model, ids), **settings)
    tokens = output[0, len(decoder_start(model, ids)) :].tolist()
    return tokens[:-1] if tokens[-1] in torch.tensor(model.generation_config.eos_token_id) else tokens


def forced(model, ids, summary):
    """One teacher-forced pass: a row over the vocabulary for each summary token."""
    start = decoder_start(model, ids)
    rows = torch.tensor([start + summary[:-1]])
    inputs = {**inputs_of(model, ids), "decoder_input_ids": rows} if model.config.is_encoder_decoder else {"input_ids": rows}
    return model(**inputs, use_cache=False).logits[0, len(start) - 1 :].log_softmax(-1)


def log_probs(model, ids, summary):
    with torch.inference_mode():
        return forced(model, ids, summary)


def input_gradient(model, ids, summary):
    """Each input embedding times the gradient by it of the summary's log-probability."""
    reader = model.get_encoder() if model.config.is_encoder_decoder else model
    embedded = []

    def keep(_module, _ids, rows):
        # The encoder comes first, and may share its table with the decoder.
        if not embedded:
            embedded.append(rows.requires_grad_())

    with reader.get_input_embeddings().register_forward_hook(keep):
        forced(model, ids, summary)[range(len(summary)), summary].sum().backward()
    return (embedded[0] * embedded[0].grad).sum(-1)[0, : len(ids)].tolist()
