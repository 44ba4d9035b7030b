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
    training = shared.add_command(actions, "train", train)
    training.add_argument("archives", nargs="+", type=Path, metavar="FILE", help="raw messages")
    training.add_argument(
        "--method", choices=["fasttext", "word2vec"], default="fasttext", help="(default: fasttext)"
    )
    training.add_argument("--from", dest="start", metavar="SPEC", help="word vectors to start from")
    training.add_argument("--language", default="en", metavar="CODE", help="(default: en)")
    for parser in (tuning, training):
        parser.add_argument("--epochs", type=shared.positive, help="(default: by the data's size)")
    for parser in (exporting, tuning, training):
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    shared.add_json(tuning)


def export(options: shared.Options) -> None:
    """turn a sentence-transformers model into an ONNX folder"""
    from askalike.files import require_free
    from askalike.tuning import export
    from askalike.tuning.models import TorchEncoder

    require_free(options.out)
    cosine = export.export(TorchEncoder(options.model), options.out)
    print(f"Wrote {options.out}. Its vectors match the original's (lowest cosine {cosine:.5f}).")


def tune(options: shared.Options) -> None:
    """fine-tune an encoder on your examples"""
    from askalike.encoders import DEFAULT_ENCODER
    from askalike.files import require_free
    from askalike.reading import read_catalog
    from askalike.tuning import export, tune
    from askalike.tuning.models import TorchEncoder

    require_free(options.out)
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


def train(options: shared.Options) -> None:
    """learn word vectors from raw messages"""
    from askalike.encoders.spec import Spec
    from askalike.encoders.word_files import load_word_table
    from askalike.encoders.word_training import train_word_vectors
    from askalike.files import require_free
    from askalike.reading.archives import read_archive

    require_free(options.out)
    start = load_word_table(Spec.parse(options.start).name)[0] if options.start else None
    messages = (message for path in options.archives for message in read_archive(path))
    texts = (text for message in messages for text in (message.text, message.reply) if text)
    subwords = options.method == "fasttext"
    table = train_word_vectors(texts, subwords, start, options.epochs, options.language)
    table.save(options.out)
    spec = options.out if options.language == "en" else f"{options.out},language={options.language}"
    print(f"Wrote vectors for {len(table.rows):,} words. Use them with --encoder {spec}")
