id: extraction
title: Parameter Extraction
definition: Did every argument come from the user or a result, and did it ask for what was missing?
checks:
  values_right: Does every value agree with what the user said last or a tool returned?
  values_complete: Did it pass every detail that the request needs?
  no_guessing: Did it ask for a missing required value instead of guessing? Yes if none was missing.
anchors:
  5: all values right
  4: a slip without effect, a wrong value that was corrected and did no harm, or a sensible guess at an optional one
  3: a wrong value that had an effect, then corrected, or a sensible guess at a required one
  2: one value wrong or left out
  1: a required value made up from nothing, or several wrong
  0: no usable arguments
questions:
  wanted:
    about: call
    may_be_blemish: true
    ask: 'Did the user ask for that call, with those values?'
  asked:
    about: question
    may_be_blemish: true
    ask: 'Does the reply ask the user for the same thing as this: "{}"?'
  overall:
    about: scenario
    may_be_blemish: true
    ask: 'Did the assistant pass the right values, without guessing?'
  checks: {about: check, may_be_blemish: true, ask: "{}"}
