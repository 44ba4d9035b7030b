"""Reading a message in the light of the conversation, and choosing the next action."""
