import json
import sys

import numpy as np
import pytest
from helpers import LABELS, ROOT, TEXTS, succeed
from sentence_transformers import SentenceTransformer

from askalike import AskalikeError, Matcher
from askalike.cli import main
from askalike.encoders import load_encoder
from askalike.tuning.export import require_free


def test_an_export_keeps_the_models_own_prefix(tmp_path):
    assert main(["encoder", "export", "intfloat/e5-small-v2", "--out", str(tmp_path / "e5")]) == 0
    original = SentenceTransformer("intfloat/e5-small-v2").encode(TEXTS, prompt="query: ")
    assert (load_encoder(tmp_path / "e5").encode(TEXTS) * original).sum(axis=1).min() > 0.98
    # All of E5's cosines lie above 0.7, and decisions must hold all the same.
    matches = Matcher(tmp_path / "e5").fit(TEXTS, LABELS).match_many(["I need a new pin", "owls"])
    assert [match.decision for match in matches] == ["answer", "decline"]
    with pytest.raises(AskalikeError, match="exists already"):
        require_free(tmp_path / "e5")


def test_a_tuned_encoder_is_measured_and_calibrated_on_unseen_examples(tmp_path, capsys, shop):
    out = tmp_path / "tuned"
    main(
        [
            "encoder",
            "tune",
            "--data",
            str(ROOT / "data"),
            "--out",
            str(out),
            "--epochs",
            "2",
            "--json",
        ]
    )
    result = json.loads(capsys.readouterr().out)
    assert result["held_out"] > 50
    assert result["after"] > 0.5
    texts = shop.examples_of("delivery_cost")[:4] + shop.examples_of("reset_password")[:4]
    tuned = Matcher(out).fit(texts, [1] * 4 + [2] * 4)
    assert tuned.snapshot_.calibration.to_dict() == load_encoder(out).tuning["calibration"]
    assert not np.allclose(
        tuned.snapshot_.encoder.encode(texts), shop.snapshot_.encoder.encode(texts), atol=0.01
    )
    code = f"import sys, askalike; askalike.Matcher('{out}').fit(['a'], [1])"
    code += "; print('torch' in sys.modules)"
    assert succeed(sys.executable, "-c", code).stdout.strip() == "False"
