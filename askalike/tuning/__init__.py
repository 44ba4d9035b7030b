"""Making encoder folders. Only this package uses PyTorch, and serving never imports it."""

from askalike.errors import require_extra

require_extra("tune", "sentence_transformers", "Exporting or tuning an encoder")
