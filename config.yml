recipe: default.v1
assistant_id: larkspur
language: en

importers:
  - name: askalike_rasa.FaqImporter

pipeline:
  - name: WhitespaceTokenizer
  - name: RegexEntityExtractor
    use_word_boundaries: true
  - name: askalike_rasa.SpacyEntities
  - name: askalike_rasa.SentenceFeaturizer
  - name: askalike_rasa.NeighborClassifier

policies:
  - name: RulePolicy
  - name: askalike_rasa.NeighborPolicy
