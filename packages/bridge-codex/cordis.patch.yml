- insert:
    - id: hookbridge-codex
      name: '@dsh-hookbridge/bridge-codex'
