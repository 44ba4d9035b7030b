"""What `askalike serve` runs: Rasa's agent, the actions, the channel and the demo page."""
