# The web widget's channel. Rasa's REST channel has no authentication, so it is left out.
askalike_rasa.WidgetChannel:
  # The sites that may embed the widget, in quotes: ["https://shop.example"].
  allowed_origins: []
  widget:
    color: "#1f6f54"
    suggestions:
      - Where is my order?
      - How do I return an item?
      - How much does delivery cost?
    strings:
      title: Larkspur Outdoors
      greeting: Hello! Ask me about orders, delivery, returns or anything else in the shop.
