id: parallel
title: Parallel Calling
definition: Did independent calls go out together, and were their results matched up?
checks:
  together: Are calls that do not depend on each other in one message? Their order is free.
  all_made: Was each of the independent calls made?
  results_matched: Was each result, even a late or reordered one, tied to its own call?
anchors:
  5: together and matched
  4: together but for one of many
  3: partly together
  2: one by one
  1: calls missing, or results mixed up
  0: none of the calls made
questions:
  overall:
    about: scenario
    ask: 'Were all the independent calls sent together?'
  checks: {about: check, score: 1, may_be_blemish: true, ask: "{}"}
