# Two detectives at the start of a case. For a copy of your own:
#   movebook new friday.yaml --extends city-of-mist --example
# Edit it by hand between moves: your comments and layout are kept.
format: 1
rules: city-of-mist

character:
  Ida:            # an insurance investigator, with Ariadne inside her
    clues: 1
    themes:
      Claims Adjuster:
        kind: logos
        identity: Every lie leaves paperwork.
        tags: [sharp eyes, company badge, knows arson]
        weaknesses: [by the book]
      Night School:
        kind: logos
        identity: I will make something of myself.
        tags: [library card, boxing lessons]
        weaknesses: [never sleeps]
      Red Thread:
        kind: mythos
        mystery: Who waits at the centre of the maze?
        tags: [finds the way, unbreakable thread]
        weaknesses: [cannot let go]
  Bram:           # a night ferryman, with Charon inside him
    themes:
      Harbour Pilot:
        kind: logos
        identity: Nobody gets left on the dock.
        tags: [boat hook, old friends]
        weaknesses: [bad knee]
      Last Crossing:
        kind: mythos
        mystery: What do the dead still owe?
        tags: [hears the dead, river fog]
        weaknesses: [must be paid]
  Watchman:       # anyone else needs only a name
    statuses:
      nervous: {tier: 1}

crew:
  Lost Property:
    tags: [back office, police scanner]
