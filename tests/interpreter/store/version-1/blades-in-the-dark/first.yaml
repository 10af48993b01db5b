# A crew that is ready for a heist. For a copy of your own:
#   movebook new friday.yaml --extends blades-in-the-dark --example
# Edit it by hand between moves: your comments and layout are kept.
format: 1
rules: blades-in-the-dark

character:
  Vex:            # a burglar
    prowl: 2
    finesse: 2
    survey: 1
    skirmish: 1
    tinker: 1
    stress: 2
  Moth:           # talks to ghosts, and to anyone else
    attune: 2
    sway: 2
    study: 1
    consort: 1
    prowl: 1
  Ash:            # the muscle
    skirmish: 2
    wreck: 2
    command: 2
    hunt: 1
    lesser_harm: [cracked rib]

crew:
  Lamplighters:
    coin: 2
    heat: 1

clock:
  Vault: {size: 8}
  Alarm: {size: 4}
