- insert:
    - id: hookbridge
      name: dsh-hookbridge
