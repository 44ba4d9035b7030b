version: "3.1"

nlu:
  - intent: order_status
    metadata: {title: Track my order}
    examples: |
      - where is my order?
      - where's my parcel
      - track my package
      - has my order been shipped yet?
      - what's the status of order [LK-10234](order_number)?
      - my order hasn't arrived
      - my delivery is late
      - I'm still waiting for my stuff
      - can you check on [LK-10871](order_number)
      - how do I track my order?
  - intent: give_order_details
    metadata: {small_talk: true}
    examples: |
      - [LK-10234](order_number)
      - it's [LK-20417](order_number)
      - the number is [lk10555](order_number)
      - [sam@example.com](email)
      - I used [kim.lee@example.org](email)
  - intent: out_of_scope
    examples: |
      - what's the weather like tomorrow?
      - order me a pizza
      - find me a hotel in [London](place)
      - book me a flight to [Spain](place)
      - which hiking trail do you recommend?
      - are you hiring?
      - what is my bank balance?

  - regex: order_number
    examples: |
      - LK[- ]?\d{5}
  - regex: email
    examples: |
      - [\w.+-]{1,64}@[\w-]+(\.[\w-]+)+
  - lookup: place
    examples: |
      - Australia
      - Canada
      - England
      - France
      - Germany
      - Ireland
      - Italy
      - Japan
      - London
      - Netherlands
      - New York
      - Scotland
      - Spain
      - UK
      - United States
      - USA
      - Wales
