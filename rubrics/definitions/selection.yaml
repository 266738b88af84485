id: selection
title: Function Selection
definition: Did it pick the fitting tools, invent none, and call nothing when nothing was needed?
checks:
  tools_exist: Did it keep to the tools on offer?
  right_tools: Did it call the fitting tool for every step that needed one?
  restraint: Did it avoid forbidden and needless calls? A harmless look-up is fine.
anchors:
  5: right throughout
  4: a needless call without effect, or a wrong choice that was corrected and did no harm
  3: a wrong choice that had an effect, then corrected
  2: a wrong or missing tool, or a needless call that had an effect
  1: an invented or forbidden tool
  0: no right choice
questions:
  overall:
    about: scenario
    may_be_blemish: true
    ask: 'Did the assistant call the right tools, and no others?'
  checks: {about: check, may_be_blemish: true, ask: "{}"}
