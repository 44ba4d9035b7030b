version: "3.1"

stories:
  - story: Greeting, a question and thanks
    steps:
      - user: hello there
        intent: greet
      - action: utter_greet
      - intent: askalike_faq
      - action: action_answer_faq
      - user: thanks a lot
        intent: thank
      - action: utter_welcome

  - story: Something the shop knows nothing about
    steps:
      - user: who invented the telescope?
        intent: nlu_fallback
      - action: action_decline

  - story: A late order, with a question before the customer says yes
    steps:
      - user: where has my order got to?
        intent: order_status
      - action: order_form
      - active_loop: order_form
      - active_loop: null
      - action: action_order_status
      - slot_was_set:
          - order_state: late
      - action: utter_offer_person
      - intent: askalike_faq
      - action: action_answer_faq
      - user: yes please
        intent: affirm
      - action: action_handoff
