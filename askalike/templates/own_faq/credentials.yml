# The web widget's channel. Rasa's REST channel has no authentication, so it is left out.
askalike_rasa.WidgetChannel:
  # The sites that may embed the widget, in quotes: ["https://shop.example"].
  allowed_origins: []
  widget:
    color: "#2753c4"
    suggestions: []
    strings:
      title: Help
