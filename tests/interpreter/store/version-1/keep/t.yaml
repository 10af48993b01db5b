format: 1
rules: keep.rules
# The night shift
guard:
  Ada Grey:          # the captain
    nerve: +2
    strain: 1   # a long day
    wounds:
      arm: {depth: 2}
    nursing: Ada Grey.wounds.arm
  Bo: {}
  Cy:
    partner: Ada Grey
    gear: [rope]
gate: {}
