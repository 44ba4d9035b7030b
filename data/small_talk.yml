version: "3.1"

nlu:
  - intent: greet
    metadata: {small_talk: true}
    examples: |
      - hi
      - hello
      - hey there
      - good morning
      - good evening
      - hello, anyone there?
      - hiya
  - intent: goodbye
    metadata: {small_talk: true}
    examples: |
      - bye
      - goodbye
      - see you later
      - have a nice day
      - that's all, bye
      - good night
  - intent: thank
    metadata: {small_talk: true}
    examples: |
      - thanks
      - thank you very much
      - great, thanks for your help
      - cheers
      - that was helpful
      - perfect, thank you
  - intent: affirm
    metadata: {small_talk: true}
    examples: |
      - yes
      - yes please
      - yeah
      - yep
      - sure
      - ok
      - of course
      - go ahead
      - that would be great
  - intent: deny
    metadata: {small_talk: true}
    examples: |
      - no
      - no thanks
      - nope
      - nah
      - not now
      - no, that's everything
      - I don't think so
      - nothing else
  - intent: stop
    metadata: {small_talk: true}
    examples: |
      - stop
      - never mind
      - forget it
      - leave it
      - I'll do it later
      - it doesn't matter
  - intent: ask_if_bot
    metadata: {small_talk: true}
    examples: |
      - are you a bot?
      - are you human?
      - am I talking to a robot?
      - who are you?
      - what's your name?
  - intent: ask_for_help
    metadata: {small_talk: true}
    examples: |
      - help
      - what can you do?
      - can you help me?
      - I have a question
      - what can I ask you?
  - intent: ask_how_are_you
    metadata: {small_talk: true}
    examples: |
      - how are you?
      - how's it going?
      - how is your day?
      - what's up?
  - intent: complain_about_bot
    metadata: {small_talk: true}
    examples: |
      - you are useless
      - that's not what I asked
      - this isn't helping
      - wrong answer
      - stupid bot
  - intent: askalike_handoff
    metadata: {title: Talk to a person}
    examples: |
      - I want to talk to a person
      - can I speak to a human?
      - agent
      - human please
      - real person please
      - connect me with your support team
      - get someone to call me back
      - let me speak to your manager

rules:
  - rule: Greet
    steps: [{intent: greet}, {action: utter_greet}]
  - rule: Say goodbye
    steps: [{intent: goodbye}, {action: utter_goodbye}]
  - rule: Accept thanks
    steps: [{intent: thank}, {action: utter_welcome}]
  - rule: Own up to being a bot
    steps: [{intent: ask_if_bot}, {action: utter_i_am_a_bot}]
  - rule: Say what the bot can do
    steps: [{intent: ask_for_help}, {action: utter_help}]
  - rule: Be well
    steps: [{intent: ask_how_are_you}, {action: utter_fine}]
  - rule: Apologise
    steps: [{intent: complain_about_bot}, {action: utter_sorry}]

stories:
  - story: A yes that answers no question
    steps: [{intent: affirm}, {action: utter_go_on}]
  - story: A no that answers no question
    steps: [{intent: deny}, {action: utter_all_right}]
  - story: Stopping with nothing under way
    steps: [{intent: stop}, {action: utter_all_right}]
