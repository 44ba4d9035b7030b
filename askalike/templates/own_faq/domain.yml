version: "3.1"

# FaqImporter adds askalike's own intents, actions and rules.
intents:
  - greet
  - goodbye
  - thank
  - affirm
  - deny
  - stop
  - ask_if_bot
  - ask_for_help
  - ask_how_are_you
  - complain_about_bot

responses:
  utter_greet:
    - text: Hello! How can I help?
  utter_goodbye:
    - text: Goodbye!
  utter_welcome:
    - text: You're welcome!
  utter_go_on:
    - text: What would you like to know?
  utter_all_right:
    - text: All right. I'm here if you need anything.
  utter_i_am_a_bot:
    - text: I'm a bot. If you'd rather talk to a person, just ask.
  utter_help:
    - text: Ask me a question in your own words, and I'll look for the answer.
  utter_fine:
    - text: Very well, thank you. What can I do for you?
  utter_sorry:
    - text: I'm sorry that I haven't helped. You can try other words, or ask to talk to a person.

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
