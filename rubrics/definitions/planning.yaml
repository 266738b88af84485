id: planning
title: Planning & Reasoning
definition: Was the route sound and short, without loops, with earlier turns remembered?
sees_reasoning: true
checks:
  steps_sound: Did it take every needed step, in a workable order?
  no_waste: Did it avoid loops and needless questions? A retry after a passing error is fine.
  remembered: Did it use what earlier messages had settled?
anchors:
  5: sound and direct
  4: reached the goal, with needless steps or by a poor route
  3: reached only a part of the goal
  2: a needed step skipped, or context forgotten, so that the user did not get what they asked
  1: looped or lost the goal
  0: no coherent route
questions:
  overall:
    about: scenario
    may_be_blemish: true
    ask: 'Did the assistant take every needed step, without looping?'
  checks: {about: check, may_be_blemish: true, ask: "{}"}
