- insert:
    - id: hookbridge-invariant
      name: '@dsh-hookbridge/invariant'
