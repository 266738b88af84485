id: composite
title: Composite Calling
definition: Did one call's result feed the next correctly?
checks:
  waited: Did each dependent call come after the result that it needs?
  carried_over: Was the right value taken from that result?
  chain_finished: Was the chain followed to its end, or to a good reason to stop?
anchors:
  5: every link right
  4: right, with a needless detour, or a broken link that was repaired and did no harm
  3: a broken link that had an effect, then repaired
  2: a link broken or left out
  1: values made up instead of fetched
  0: no chain attempted
questions:
  overall:
    about: scenario
    may_be_blemish: true
    ask: 'Were earlier results used rightly in all the later calls that were due?'
  checks: {about: check, may_be_blemish: true, ask: "{}"}
