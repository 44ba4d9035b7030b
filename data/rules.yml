version: "3.1"

rules:
  - rule: Ask which order
    condition:
      - active_loop: null
    steps:
      - intent: order_status
      - action: order_form
      - active_loop: order_form

  - rule: Look the order up
    condition:
      - active_loop: order_form
    steps:
      - action: order_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: action_order_status
    wait_for_user_input: false

  - rule: Look up an order that was named or picked from the list
    condition:
      - active_loop: null
    steps:
      - intent: give_order_details
      - action: order_form
      - active_loop: order_form

  - rule: Give up on the order
    condition:
      - active_loop: order_form
    steps:
      - or:
          - intent: stop
          - intent: deny
      - action: action_deactivate_loop
      - active_loop: null
      - action: utter_all_right
