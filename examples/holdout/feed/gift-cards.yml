title: Request for gift cards
description: Someone asks for gift cards.
logsource:
  category: mail
detection:
  selection:
    body|contains: gift cards
  condition: selection
