"""Writes a small public chat model in the file format of llama.cpp, whose own converter needs PyTorch."""

import json
import os
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def convert(target):
    config, tokenizer, chat = (
        json.loads(Path(hf_hub_download(MODEL, name)).read_bytes())
        for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
    )
    unfinished = target.with_suffix(f".{os.getpid()}")
    writer = gguf.GGUFWriter(unfinished, "llama")
    _describe(writer, config)
    _add_vocabulary(writer, config, tokenizer, chat)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in _tensors(hf_hub_download(MODEL, "model.safetensors")):
        if "q_proj" in name or "k_proj" in name:  # llama.cpp interleaves the two halves of each head
            heads = config["num_attention_heads" if "q_proj" in name else "num_key_value_heads"]
            weights = weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim > 1 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, (".weight",)), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(target)


def _describe(writer, config):
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_vocabulary(writer, config, tokenizer, chat):
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_chat_template(chat["chat_template"])


def _tensors(path):
    """Those of a safetensors file in bfloat16, which is the upper half of a float32 and unknown to NumPy."""
    content = np.memmap(path, mode="r")
    start = 8 + int(content[:8].view("<u8")[0])
    for name, tensor in json.loads(content[8:start].tobytes()).items():
        if name != "__metadata__":
            first, last = tensor["data_offsets"]
            halves = np.asarray(content[start + first : start + last]).view("<u2")
            yield name, (halves.astype("<u4") << 16).view("<f4").reshape(tensor["shape"])


if __name__ == "__main__":
    convert(Path(sys.argv[1]))
