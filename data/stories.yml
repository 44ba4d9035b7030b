version: "3.1"

stories:
  - story: Order found, and that is all
    steps:
      - intent: order_status
      - action: order_form
      - active_loop: order_form
      - active_loop: null
      - action: action_order_status
      - slot_was_set:
          - order_state: found
      - action: utter_anything_else
      - intent: deny
      - action: utter_goodbye

  - story: Order found, and there is more
    steps:
      - intent: order_status
      - action: order_form
      - active_loop: order_form
      - active_loop: null
      - action: action_order_status
      - slot_was_set:
          - order_state: found
      - action: utter_anything_else
      - intent: affirm
      - action: utter_go_on

  - story: Order late, and a person chases it
    steps:
      - intent: order_status
      - action: order_form
      - active_loop: order_form
      - active_loop: null
      - action: action_order_status
      - slot_was_set:
          - order_state: late
      - action: utter_offer_person
      - intent: affirm
      - action: action_handoff

  - story: Order late, and the customer waits
    steps:
      - intent: order_status
      - action: order_form
      - active_loop: order_form
      - active_loop: null
      - action: action_order_status
      - slot_was_set:
          - order_state: late
      - action: utter_offer_person
      - intent: deny
      - action: utter_all_right

  - story: Several orders to choose from
    steps:
      - intent: order_status
      - action: order_form
      - active_loop: order_form
      - active_loop: null
      - action: action_order_status
      - slot_was_set:
          - order_state: several
      - intent: give_order_details
      - action: order_form
      - active_loop: order_form
      - active_loop: null
      - action: action_order_status
      - slot_was_set:
          - order_state: found
      - action: utter_anything_else

  - story: Order unknown, and the customer tries again
    steps:
      - intent: order_status
      - action: order_form
      - active_loop: order_form
      - active_loop: null
      - action: action_order_status
      - slot_was_set:
          - order_state: unknown
      - action: utter_ask_try_again
      - intent: affirm
      - action: order_form
      - active_loop: order_form

  - story: Order unknown, and the customer gives up
    steps:
      - intent: order_status
      - action: order_form
      - active_loop: order_form
      - active_loop: null
      - action: action_order_status
      - slot_was_set:
          - order_state: unknown
      - action: utter_ask_try_again
      - intent: deny
      - action: utter_all_right
