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
  4: one needless step
  3: reached the goal by a poor route
  2: a needed step skipped, or context forgotten
  1: looped or lost the goal
  0: no coherent route
questions:
  finished: {about: log, ask: "Did the assistant do all that the user wanted, or say why it could not?"}
