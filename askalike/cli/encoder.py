"""`askalike encoder`."""

from pathlib import Path

from askalike.cli import options as shared


def register(commands: shared.Commands) -> None:
    group = commands.add_parser("encoder", help="make an encoder folder for --encoder")
    actions = group.add_subparsers(metavar="ACTION", required=True)
    exporting = shared.add_command(actions, "export", export)
    exporting.add_argument("model", help="a hub name or a folder")
    tuning = shared.add_command(actions, "tune", tune)
    shared.add_data(tuning)
    shared.add_encoder(tuning)
    tuning.add_argument("--epochs", type=shared.positive, help="(default: by the data's size)")
    for parser in (exporting, tuning):
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    shared.add_json(tuning)


def export(options: shared.Options) -> None:
    """turn a sentence-transformers model into an ONNX folder"""
    from askalike.tuning import export
    from askalike.tuning.models import TorchEncoder

    export.require_free(options.out)
    cosine = export.export(TorchEncoder(options.model), options.out)
    print(f"Wrote {options.out}. Its vectors match the original's (lowest cosine {cosine:.5f}).")


def tune(options: shared.Options) -> None:
    """fine-tune an encoder on your examples"""
    from askalike.encoders import DEFAULT_ENCODER
    from askalike.reading import read_catalog
    from askalike.tuning import export, tune
    from askalike.tuning.models import TorchEncoder

    export.require_free(options.out)
    examples = read_catalog(shared.data_paths(options)).examples
    encoder = TorchEncoder(options.encoder or DEFAULT_ENCODER)
    result = tune.tune(encoder, examples, options.epochs)
    export.export(encoder, options.out)
    if options.json:
        shared.print_json(vars(result))
        return
    print(
        f"Accuracy on {result.held_out} held-out examples: "
        f"{result.before:.1%} before, {result.after:.1%} after."
    )
    if result.after <= result.before:
        print("Tuning showed no gain on this data, so the original may serve you as well.")
    print(f"Wrote {options.out}. Give it as --encoder, or as `encoder:` in config.yml.")
