import pytest

from engines.bdg.network import load_network
from tests.tiny_masked_lm import tiny_masked_lm


@pytest.fixture(autouse=True)
def float32(monkeypatch):
    """These tests compare logits, which bfloat16 would round."""
    monkeypatch.setattr("engines.bdg.network.has_fast_bf16", lambda device: False)
    monkeypatch.setattr("engines.bdg.decoding.has_fast_bf16", lambda device: False)


@pytest.fixture(params=["bert", "distilbert"])
def folder(request, tmp_path):
    return tiny_masked_lm(tmp_path, request.param, bdg_passage_tokens=20)


@pytest.fixture
def model(folder):
    return load_network(folder)
