"""`Matcher` beside semantic-router, sentence-transformers with kNN, and SetFit, on one encoder.

Needs: pip install semantic-router sentence-transformers setfit
"""

import asyncio
import logging
import tempfile
import warnings

from common import accuracy, arguments, columns, in_scope, medians_ms, print_row, read
from sentence_transformers import SentenceTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from askalike import Matcher

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def askalike(texts, labels):
    matcher = Matcher().fit(texts, labels)
    return lambda messages: [match.label for match in matcher.match_many(messages)]


def askalike_predict(texts, labels):
    return Matcher().fit(texts, labels).predict


def knn(texts, labels):
    model = SentenceTransformer(MODEL)
    neighbors = KNeighborsClassifier(1, metric="cosine").fit(model.encode(texts), labels)
    return lambda messages: neighbors.predict(model.encode(messages))


def semantic_router(texts, labels):
    from semantic_router import IndexedRouter, Route
    from semantic_router.encoders import HuggingFaceEncoder

    logging.getLogger("semantic_router").setLevel(logging.ERROR)
    pairs = list(zip(texts, labels, strict=True))
    routes = [
        Route(name=n, utterances=[t for t, label in pairs if label == n]) for n in set(labels)
    ]
    encoder = HuggingFaceEncoder(name=MODEL)
    router = IndexedRouter(encoder=encoder, routes=routes, confidence_threshold=0)
    loop = asyncio.new_event_loop()

    def predict(messages):
        """Its batch path, which `fit` and `evaluate` use, has no public name."""
        scores = loop.run_until_complete(router._scores_many(messages))
        return [max(found, key=found.get) for found in scores]

    return predict


def setfit(texts, labels):
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained(MODEL)
    with tempfile.TemporaryDirectory() as scratch:
        # Its default pairs every example with every other, which takes hours on two cores.
        settings = TrainingArguments(
            scratch, num_iterations=5, save_strategy="no", report_to="none"
        )
        examples = Dataset.from_dict({"text": texts, "label": labels})
        Trainer(model=model, args=settings, train_dataset=examples).train()
    return model.predict


def character_tfidf(texts, labels):
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5))
    return make_pipeline(grams, KNeighborsClassifier(1, metric="cosine")).fit(texts, labels).predict


PEERS = {
    peer.__name__: peer
    for peer in (askalike, askalike_predict, knn, semantic_router, character_tfidf, setfit)
}


def rows(predictors, test):
    messages, truth = columns(in_scope(test))
    right = [accuracy(predict(messages), truth) for predict in predictors]
    singles = medians_ms(predictors, [[message] for message in messages[:: len(messages) // 300]])
    batches = medians_ms(predictors, [messages[n::3] for n in range(3)], run=1)
    return zip(right, singles, (1000 * len(messages) / 3 / ms for ms in batches), strict=True)


def main():
    parser = arguments(__doc__.splitlines()[0])
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS)[:-1])
    parser.add_argument("--splits", nargs="+", default=["banking77/train_10", "stackfaq/faq"])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print_row("training data", "method", "accuracy", "one message p50, ms", "batch, texts/s")
    for split in options.splits:
        train, test = (read(options.data, n) for n in (split, f"{split.split('/')[0]}/test"))
        predictors = [PEERS[name](*columns(train)) for name in options.peers]
        for name, row in zip(options.peers, rows(predictors, test), strict=True):
            print_row(split, name, *row)


if __name__ == "__main__":
    main()
