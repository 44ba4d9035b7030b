recipe: default.v1
assistant_id: askalike
language: en

importers:
  - name: askalike_rasa.FaqImporter

pipeline:
  - name: askalike_rasa.SentenceFeaturizer
  - name: askalike_rasa.NeighborClassifier

policies:
  - name: RulePolicy
  - name: askalike_rasa.NeighborPolicy
