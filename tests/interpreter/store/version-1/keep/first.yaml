format: 1
rules: keep.rules
# The night shift
guard:
  Ada:          # the sergeant
    nerve: +2
    strain: 1   # a long day
  Bo: {}
gate:
  North Gate: {size: 6}
