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
  - order_status:
      use_entities: []
  - give_order_details:
      use_entities: []

entities:
  - order_number
  - email:
      influence_conversation: false
  - place:
      influence_conversation: false
  - price:
      influence_conversation: false
  - duration:
      influence_conversation: false

slots:
  # Switches FAQ entries on and off, through the "plan" column of data/faq.csv.
  plan:
    type: text
    initial_value: standard
    influence_conversation: false
    mappings: []
  order_reference:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: order_number
      - type: from_entity
        entity: email
        conditions:
          - active_loop: order_form
  order_state:
    type: categorical
    values: [found, late, several, unknown]
    mappings: []

forms:
  order_form:
    required_slots:
      - order_reference

actions:
  - action_order_status

responses:
  utter_greet:
    - text: Hello, and welcome to Larkspur Outdoors! I can help with orders, delivery, returns and more.
  utter_goodbye:
    - text: Goodbye, and enjoy the outdoors!
  utter_welcome:
    - text: You're welcome!
  utter_go_on:
    - text: What would you like to know?
  utter_all_right:
    - text: All right. I'm here if you need anything.
  utter_i_am_a_bot:
    - text: I'm a bot. If you'd rather talk to a person, just ask.
  utter_help:
    - text: I can track your order, and answer questions about delivery, returns, payments, sizes and your account.
  utter_fine:
    - text: Very well, thank you. What can I do for you?
  utter_sorry:
    - text: I'm sorry that I haven't helped. You can try other words, or ask to talk to a person.
  utter_ask_order_reference:
    - text: What's your order number (like LK-10234), or the email address that you ordered with?
  utter_anything_else:
    - text: Is there anything else I can help with?
  utter_offer_person:
    - text: Would you like a person to chase it up for you?
  utter_ask_try_again:
    - text: Would you like to try another one?

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
