# Two Ironlanders on the road. For a copy of your own:
#   movebook new friday.yaml --extends ironsworn --example
# Edit it by hand between moves: your comments and layout are kept.
format: 1
rules: ironsworn

character:
  Sefa:           # a tracker, with a hound at her heel
    edge: 3
    heart: 1
    iron: 2
    shadow: 1
    wits: 2
    bonds: [Greyhaven]
    companions:
      Hound: {health: 4}
    vows:
      Find what poisoned the well: {rank: dangerous, ticks: 8}
      Bring my brother home: {rank: extreme}
    journeys:
      The high pass: {rank: troublesome}
  Torvald:        # a smith, who has put down his hammer
    edge: 1
    heart: 2
    iron: 3
    shadow: 1
    wits: 2
    bonds: [Greyhaven, Sefa]
    vows:
      Pay for the blade that broke: {rank: formidable, ticks: 4}
