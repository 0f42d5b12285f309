- insert:
    - id: hookbridge-claude-code
      name: '@dsh-hookbridge/bridge-claude-code'
